#include "ornament/ornament.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "ornament/improvise.h"

namespace kobushi {
namespace {

// Random techniques need whole notes, so frames are gathered into passages that end in an unvoiced frame.
constexpr double kPassageSeconds = 6;
constexpr double kLongestPassageSeconds = 60;
constexpr double kShareOfSpeech = 0.06;

class Editor {
 public:
  Editor(const Header& header, std::vector<Event> given, const OrnamentPlan& plan)
      : plan_(plan),
        given_(std::move(given)),
        header_(header),
        f0_(header.require("f0")),
        clock_(header.tracks[f0_].recipe),
        random_(plan.seed, hash_of(header.key)) {
    const auto is_timbre = [](const std::string& name) { return changes_timbre({.label = name}); };
    if (!header.find("mel_f0") && (!given_.empty() || !plan.random_classes.empty() || plan.vary)) {
      header_.tracks.push_back({.name = "mel_f0", .recipe = clock_});
      keeps_f0_ = true;
    }
    if (!header.find("timbre") && (plan.vary || std::ranges::any_of(given_, changes_timbre) ||
                                   std::ranges::any_of(plan.random_classes, is_timbre))) {
      header_.tracks.push_back(timbre_track(clock_));
    }
    if (!header.find_labels(kEventTrack)) header_.label_tracks.emplace_back(kEventTrack);
    if (plan.vary) header_.key += std::format("-{}", plan.seed);
    waiting_ = Chunk(header_);
    for (const Event& event : given_)
      waiting_.labels[*header_.find_labels(kEventTrack)].push_back(to_label(event));
  }

  const Header& header() const { return header_; }

  void push(const Chunk& chunk, StreamWriter& writer) {
    waiting_.append(chunk);
    if (keeps_f0_) {
      std::vector<float>& old = waiting_.tracks[header_.require("mel_f0")];
      old.insert(old.end(), chunk.tracks[f0_].begin(), chunk.tracks[f0_].end());
    }
    if (const auto timbre = header_.find("timbre"))
      waiting_.tracks[*timbre].resize(waiting_.frames * kTimbreColumns);
    const auto frames_in = [&](double seconds) {
      return static_cast<int64_t>(seconds * clock_.frame_rate());
    };
    while (waiting_.frames > frames_in(kPassageSeconds)) {
      const std::vector<float>& f0 = waiting_.tracks[f0_];
      const auto last = f0.begin() + std::min(waiting_.frames, frames_in(kLongestPassageSeconds));
      const int64_t end = std::find(f0.begin() + frames_in(kPassageSeconds), last, 0.F) - f0.begin();
      if (end == waiting_.frames) break;
      writer.write(edited(end));
    }
  }

  void finish(Ticks duration, StreamWriter& writer) {
    for (const Event& event : given_) {
      if (to_ticks(event.onset) >= duration)
        throw Error("the {} at {} s is past the end of '{}' at {} s", event.label, event.onset, header_.key,
                    to_seconds(duration));
    }
    writer.write(edited(waiting_.frames));
    writer.end(duration);
  }

 private:
  // Another singer, with a range, a vocal tract and a tone of their own. Returns their notes, or none if they
  // speak.
  std::vector<SungNote> vary(const VoiceFrames& frames) {
    std::vector<SungNote> notes = find_notes(frames, 0.06 * std::exp2(random_.between(0, 5)));
    std::vector<double> pitches(notes.size());
    std::ranges::transform(notes, pitches.begin(), &SungNote::pitch);
    const double shift = std::clamp(random_.between(46, 74) - median(pitches), -9.0, 15.0);
    for (SungNote& note : notes) note.pitch = std::clamp(note.pitch + shift, 38.0, 84.0);
    const std::array<double, kTimbreColumns> voice = {random_.between(-0.3, 0.05), 0,
                                                      random_.between(-0.6, 0.2),
                                                      shift / 60 + random_.between(-0.13, 0.13)};
    for (size_t i = 0; i < frames.timbre.size(); ++i)
      frames.timbre[i] += static_cast<float>(voice[i % kTimbreColumns]);
    if (random_.chance(kShareOfSpeech)) {
      speak(notes, frames, random_);
      return {};
    }
    sing_plainly(notes, frames, random_);
    return notes;
  }

  // Takes the first `count` waiting frames, and all waiting labels.
  Chunk edited(int64_t count) {
    Chunk passage(header_);
    passage.frames = count;
    std::swap(passage.labels, waiting_.labels);
    for (size_t i = 0; i < header_.tracks.size(); ++i) {
      std::vector<float>& values = waiting_.tracks[i];
      passage.tracks[i].assign(values.begin(), values.begin() + count * header_.tracks[i].width);
      values.erase(values.begin(), values.begin() + count * header_.tracks[i].width);
    }
    waiting_.frames -= count;

    VoiceFrames frames{
        .clock = clock_, .first = std::exchange(done_, done_ + count), .f0 = passage.tracks[f0_]};
    if (const auto timbre = header_.find("timbre")) frames.timbre = passage.tracks[*timbre];
    if (plan_.vary || !plan_.random_classes.empty()) {
      for (const Event& event :
           improvise(plan_.vary ? vary(frames) : find_notes(frames), frames, plan_.random_classes, random_)) {
        draw(event, frames);
        passage.labels[*header_.find_labels(kEventTrack)].push_back(to_label(event));
      }
    }
    for (const Event& event : given_) draw(event, frames);
    return passage;
  }

  const OrnamentPlan& plan_;
  std::vector<Event> given_;
  Header header_;
  size_t f0_;
  Recipe clock_;
  Random random_;
  bool keeps_f0_ = false;
  Chunk waiting_;
  int64_t done_ = 0;
};

}  // namespace

void ornament_stream(StreamReader& reader, const OrnamentPlan& plan, StreamWriter& writer) {
  std::map<std::string, const Recording*> given;
  for (const Recording& recording : plan.given) given[recording.named ? recording.key : ""] = &recording;
  std::set<std::string> seen = {""};
  while (const std::optional<Header> header = reader.next_header()) {
    seen.insert(header->key);
    const auto own = given.find(given.contains("") ? "" : header->key);
    Editor editor = at_place(reader.name(), [&] {
      return Editor(*header, own == given.end() ? std::vector<Event>() : own->second->events, plan);
    });
    writer.begin(editor.header());
    editor.finish(reader.read_rest([&](const Chunk& chunk) { editor.push(chunk, writer); }), writer);
  }
  for (const auto& [key, recording] : given) {
    if (!seen.contains(key))
      throw Error(
          "the events name '{}', which the stream lacks; without a filename column they fit any utterance",
          key);
  }
  writer.finish();
}

}  // namespace kobushi
