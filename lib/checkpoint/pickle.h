// As much of Python's pickle format as describes a checkpoint. Calls are recorded, never made.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace kobushi {

struct PickleValue {
  enum class Kind {
    kOther,
    kInteger,
    kText,
    kGlobal,      // `text` is "module.name"
    kList,        // or tuple
    kDictionary,  // `items` are keys and values in turn
    kCall,        // `text` is what would be called, and `items` are the arguments
    kPersistent,  // `items` say where a storage lies
  };

  Kind kind = Kind::kOther;
  int64_t integer = 0;
  std::string text;
  std::vector<PickleValue*> items;

  // These throw if the value is of another kind.
  const PickleValue& item(size_t index) const;
  int64_t as_integer() const;
};

// Owns the values, which may share and even contain each other.
class Unpickler {
 public:
  // Reads one pickle from the front of `bytes`.
  const PickleValue& load(ByteReader& bytes);
  const std::deque<PickleValue>& values() const { return values_; }

 private:
  bool push_scalar(uint8_t opcode, ByteReader& bytes);
  bool change_container(uint8_t opcode);
  bool use_memo(uint8_t opcode, ByteReader& bytes);
  bool record_call(uint8_t opcode, ByteReader& bytes);

  PickleValue& push(PickleValue value);
  PickleValue& top();
  std::vector<PickleValue*> pop(size_t count);
  std::vector<PickleValue*> pop_to_mark();

  std::deque<PickleValue> values_;
  std::vector<PickleValue*> stack_;
  std::vector<size_t> marks_;
  std::map<uint32_t, PickleValue*> memo_;
};

}  // namespace kobushi
