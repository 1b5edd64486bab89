#include "corpus/corpus.h"

#include <filesystem>

#include "base/bytes.h"
#include "base/ticks.h"

namespace kobushi {
namespace {

constexpr uint32_t kCorpusVersion = 1;

std::string file_in(const std::string& folder) { return std::filesystem::path(folder) / "corpus.kbc"; }

std::string file_in_new(const std::string& folder) {
  make_folder(folder);
  return file_in(folder);
}

MappedFile map_corpus(const std::string& folder) {
  if (!std::filesystem::exists(file_in(folder)))
    throw Error("{}: is no training set; make one with corpus-prep", folder);
  Input input(file_in(folder));
  return MappedFile(input);
}

// FNV-1a, four bytes at a time.
uint64_t mixed(uint64_t hash, std::span<const float> values) {
  for (const float value : values) hash = (hash ^ std::bit_cast<uint32_t>(value)) * 0x100000001B3;
  return hash;
}

Json phone_row(const Phone& phone) {
  return {phone.symbol, to_ticks(phone.start), to_ticks(phone.end), phone.note,
          phone.pitch,  phone.note_seconds,    phone.leads,         phone.slur};
}

Phone parse_phone(const Json& row) {
  return {.symbol = row.at(0),
          .note = row.at(3),
          .pitch = row.at(4),
          .note_seconds = row.at(5),
          .leads = row.at(6),
          .slur = row.at(7),
          .start = to_seconds(row.at(1)),
          .end = to_seconds(row.at(2))};
}

}  // namespace

std::vector<float> rows_of(std::span<const float> values, int64_t width, int64_t first, int64_t count,
                           float fill) {
  std::vector<float> rows(count * width, fill);
  const int64_t begin = std::max<int64_t>(first * width, 0);
  const int64_t end = std::min((first + count) * width, std::ssize(values));
  if (begin < end)
    std::copy(values.begin() + begin, values.begin() + end, rows.begin() + (begin - first * width));
  return rows;
}

Corpus::Corpus(const std::string& folder) : file_(map_corpus(folder)) {
  at_place(file_in(folder), [&] { parse(); });
}

void Corpus::parse() {
  const std::string_view bytes = file_.bytes();
  if (!bytes.starts_with("KBCP") || !bytes.ends_with("KBCP") || bytes.size() < 20) {
    throw Error("is cut short or damaged; run corpus-prep again");
  }
  if (const auto version = ByteReader(bytes.substr(4)).number<uint32_t>(); version != kCorpusVersion) {
    throw Error("the corpus has version {}, and this release reads {}; update Kobushi", version,
                kCorpusVersion);
  }
  ByteReader body(bytes.substr(8, bytes.size() - 20));
  const std::string_view data = body.bytes(ByteReader(bytes.substr(bytes.size() - 12)).number<uint64_t>());
  const std::span values(reinterpret_cast<const float*>(data.data()), data.size() / sizeof(float));
  const auto slice = [&](const Json& place) {
    const size_t first = place.at(0);
    const size_t count = place.at(1);
    if (first > values.size() || count > values.size() - first) throw Error("the index points past the data");
    return values.subspan(first, count);
  };
  const Json index = parse_json(body.rest());
  recipe_ = index.at("recipe");
  fingerprint_ = index.at("fingerprint");
  for (const Json& entry : index.at("songs")) {
    Song& song = songs_.emplace_back(Song{.key = entry.at("key"),
                                          .singer = entry.at("singer"),
                                          .validation = entry.at("validation"),
                                          .audio = slice(entry.at("audio")),
                                          .mel = slice(entry.at("mel")),
                                          .f0 = slice(entry.at("f0"))});
    for (const Json& row : entry.at("phones")) song.phones.push_back(parse_phone(row));
    if (entry.contains("events")) song.events.emplace();
    for (const Json& row : entry.value("events", Json::array()))
      song.events->push_back(to_event({.start = row.at(1), .end = row.at(2), .text = row.at(0)}));
    if (song.frames() == 0 || std::ssize(song.mel) != song.frames() * recipe_.bands ||
        (!song.events && song.frames() != recipe_.frame_count(std::ssize(song.audio)))) {
      throw Error("the tracks of '{}' differ in length", song.key);
    }
  }
}

CorpusWriter::CorpusWriter(const std::string& folder, const Recipe& recipe)
    : output_(file_in_new(folder), Output::Content::kBinary),
      index_({{"recipe", recipe}, {"songs", Json::array()}}) {
  output_.write("KBCP" + pack(kCorpusVersion));
}

Json CorpusWriter::append(std::span<const float> values) {
  output_.write(bytes_of(values));
  hash_ = mixed(hash_, values);
  return {std::exchange(size_, size_ + values.size()), values.size()};
}

void CorpusWriter::add(const Song& song) {
  Json entry = {{"key", song.key},         {"singer", song.singer},       {"validation", song.validation},
                {"phones", Json::array()}, {"audio", append(song.audio)}, {"mel", append(song.mel)},
                {"f0", append(song.f0)}};
  for (const Phone& phone : song.phones) entry["phones"].push_back(phone_row(phone));
  if (song.events) {
    entry["events"] = Json::array();
    for (const Event& event : *song.events)
      entry["events"].push_back({event.label, to_ticks(event.onset), to_ticks(event.offset)});
  }
  index_["songs"].push_back(std::move(entry));
}

void CorpusWriter::finish() {
  index_["fingerprint"] = std::format("{:016x}", hash_ ^ std::hash<std::string>()(dump_json(index_)));
  output_.write(dump_json(index_) + pack(size_ * sizeof(float)) + "KBCP");
  output_.commit();
}

}  // namespace kobushi
