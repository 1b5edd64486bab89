#include "checkpoint/pickle.h"

namespace kobushi {
namespace {

using enum PickleValue::Kind;

constexpr size_t kMaxValues = 2'000'000;
constexpr size_t kMaxNameBytes = 1000;
constexpr size_t kMaxArguments = 64;

std::string line_of(ByteReader& bytes) {
  std::string line(bytes.bytes(bytes.rest().find('\n')));
  bytes.bytes(1);
  return line;
}

}  // namespace

const PickleValue& PickleValue::item(size_t index) const {
  if (index >= items.size()) throw Error("a tensor's description is incomplete");
  return *items[index];
}

int64_t PickleValue::as_integer() const {
  if (kind != kInteger) throw Error("a tensor's description has no number where one is due");
  return integer;
}

PickleValue& Unpickler::push(PickleValue value) {
  if (values_.size() == kMaxValues)
    throw Error("the pickle has more than the limit of {} values", kMaxValues);
  value.text.resize(std::min(value.text.size(), kMaxNameBytes));  // only names matter
  return *stack_.emplace_back(&values_.emplace_back(std::move(value)));
}

PickleValue& Unpickler::top() { return *stack_.emplace_back(pop(1)[0]); }

std::vector<PickleValue*> Unpickler::pop(size_t count) {
  if (count > stack_.size()) throw Error("the pickle is damaged");
  std::vector<PickleValue*> taken(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
  stack_.resize(stack_.size() - count);
  return taken;
}

std::vector<PickleValue*> Unpickler::pop_to_mark() {
  if (marks_.empty()) throw Error("the pickle is damaged");
  const size_t mark = marks_.back();
  marks_.pop_back();
  return pop(stack_.size() - mark);
}

// The opcodes are those that Python's pickletools lists for the binary protocols.
bool Unpickler::push_scalar(uint8_t opcode, ByteReader& bytes) {
  const auto integer = [&](int64_t value) { push({.kind = kInteger, .integer = value}); };
  const auto text = [&](size_t size) {
    push({.kind = kText, .text = std::string(bytes.bytes(size).substr(0, kMaxNameBytes))});
  };
  switch (opcode) {
    case 'K':
      integer(bytes.number<uint8_t>());
      break;
    case 'M':
      integer(bytes.number<uint16_t>());
      break;
    case 'J':
      integer(bytes.number<int32_t>());
      break;
    case 0x8A:
      integer(ByteReader(std::string(bytes.bytes(bytes.number<uint8_t>())) + std::string(8, '\0'))
                  .number<int64_t>());
      break;
    case 'U':
    case 'C':
    case 0x8C:
      text(bytes.number<uint8_t>());
      break;
    case 'T':
    case 'B':
    case 'X':
      text(bytes.number<uint32_t>());
      break;
    case 'G':
      bytes.bytes(8);
      push({});
      break;
    case 'N':
    case 0x88:
    case 0x89:
      push({});
      break;  // None, True and False
    default:
      return false;
  }
  return true;
}

bool Unpickler::change_container(uint8_t opcode) {
  const auto extend = [&](const std::vector<PickleValue*>& more) {
    top().items.insert(top().items.end(), more.begin(), more.end());
  };
  switch (opcode) {
    case '(':
      marks_.push_back(stack_.size());
      break;
    case ')':
    case ']':
    case 0x8F:
      push({.kind = kList});
      break;
    case '}':
      push({.kind = kDictionary});
      break;
    case 't':
    case 0x91:
      push({.kind = kList, .items = pop_to_mark()});
      break;
    case 0x85:
    case 0x86:
    case 0x87:
      push({.kind = kList, .items = pop(opcode - 0x84)});
      break;
    case 'a':
      extend(pop(1));
      break;
    case 's':
      extend(pop(2));
      break;
    case 'e':
    case 'u':
    case 0x90:
      extend(pop_to_mark());
      break;
    case 'b':
      pop(1);
      break;  // an object's state, such as a state_dict's metadata
    default:
      return false;
  }
  return true;
}

bool Unpickler::use_memo(uint8_t opcode, ByteReader& bytes) {
  const auto recall = [&](uint32_t index) {
    if (!memo_.contains(index)) throw Error("the pickle is damaged");
    stack_.push_back(memo_[index]);
  };
  switch (opcode) {
    case 'q':
      memo_[bytes.number<uint8_t>()] = &top();
      break;
    case 'r':
      memo_[bytes.number<uint32_t>()] = &top();
      break;
    case 0x94:
      memo_.emplace(memo_.size(), &top());
      break;
    case 'h':
      recall(bytes.number<uint8_t>());
      break;
    case 'j':
      recall(bytes.number<uint32_t>());
      break;
    case 0x80:
      bytes.bytes(1);
      break;  // the protocol
    case 0x95:
      bytes.bytes(8);
      break;  // a frame's size
    default:
      return false;
  }
  return true;
}

bool Unpickler::record_call(uint8_t opcode, ByteReader& bytes) {
  if (opcode == 'c') {
    const std::string module = line_of(bytes);
    push({.kind = kGlobal, .text = module + '.' + line_of(bytes)});
  } else if (opcode == 0x93) {
    const std::vector<PickleValue*> names = pop(2);
    push({.kind = kGlobal, .text = names[0]->text + '.' + names[1]->text});
  } else if (opcode == 'Q' || opcode == 'R' || opcode == 0x81) {
    const std::vector<PickleValue*> parts = pop(opcode == 'Q' ? 1 : 2);
    const bool few = parts.back()->items.size() <= kMaxArguments;
    if (parts[0]->text == "collections.OrderedDict") {
      push({.kind = kDictionary});
    } else {
      push({.kind = opcode == 'Q' ? kPersistent : kCall,
            .text = parts[0]->text,
            .items = few ? parts.back()->items : std::vector<PickleValue*>()});
    }
  } else {
    return false;
  }
  return true;
}

const PickleValue& Unpickler::load(ByteReader& bytes) {
  memo_.clear();
  for (size_t steps = 0; steps < 4 * kMaxValues; ++steps) {
    const auto opcode = bytes.number<uint8_t>();
    if (opcode == '.') return *pop(1)[0];
    if (!push_scalar(opcode, bytes) && !change_container(opcode) && !use_memo(opcode, bytes) &&
        !record_call(opcode, bytes)) {
      throw Error("the pickle has the opcode {:#04x}, which no checkpoint needs", opcode);
    }
  }
  throw Error("the pickle has more than the limit of {} values", kMaxValues);
}

}  // namespace kobushi
