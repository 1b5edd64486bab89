// Singing from a C++20 program. Link the CMake target Kobushi::kobushi. Failures throw a std::exception whose
// message is one line.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace kobushi {

// As am-infer's flags of the same names.
struct SingingOptions {
  std::string part;
  std::string syllable;
  double transpose = 0;
};

// An acoustic model with its vocoder. Making one sets LibTorch to one thread for each operation; a song still
// uses every core.
class Voice {
 public:
  // `model` is a voice file, or the name of a bundled one. `device` is auto, cpu, cuda or cuda:N.
  explicit Voice(const std::string& model = "voice", const std::string& device = "auto");

  // Samples in a second.
  int rate() const;

  // Sings a score file of any format that am-infer reads. The samples are mono.
  std::vector<float> sing(const std::string& score, const SingingOptions& options = {}) const;

  // Passes on the samples as soon as they are made.
  void sing(const std::string& score, const SingingOptions& options,
            const std::function<void(std::span<const float>)>& emit) const;

 private:
  struct Networks;
  std::shared_ptr<const Networks> networks_;
};

// In 16 bits. The file appears whole or not at all.
void write_wav(const std::string& path, std::span<const float> samples, int rate);

}  // namespace kobushi

#pragma GCC visibility pop
