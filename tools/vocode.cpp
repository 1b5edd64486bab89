#include "audio/wav_writer.h"
#include "base/error.h"
#include "base/keyed_folder.h"
#include "base/parallel.h"
#include "base/report.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "stream/reader.h"
#include "voice/renderer.h"

namespace kobushi {
namespace {

struct Settings {
  RendererOptions vocoder;
  std::string out_dir;
  bool floats = false;
  bool keep_going = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "vocode",
      .summary = "turn Mel, F0 and voicing tracks into a WAV",
      .operands = {.usage = "[STREAM]", .most = 1},
      .description =
          "Runs a vocoder chunk by chunk on all cores, and writes audio as soon as it is made. The chunks "
          "leave no seams, and memory does not grow with the length. A stream whose recipe differs from the "
          "model's is refused; only the base of the logarithm is converted.",
      .input =
          "A stream from am-infer or wav2mel. The source-filter vocoder takes mel and f0, and voicing if it "
          "is there; HiFi-GAN takes mel, and a VISinger its own latent track.",
      .output =
          "A mono WAV at the model's rate, with the utterances one after another; with --out-dir, KEY.wav "
          "for each.",
      .examples = {{"Sing a score", "am-infer song.musicxml | vocode > song.wav"},
                   {"Sing many, loading the voice once", "am-infer *.musicxml | vocode --out-dir sung"},
                   {"Make an MP3", "am-infer song.musicxml | vocode | ffmpeg -loglevel error -i - song.mp3"}},
      .options = {cli::model_option(settings.vocoder.model),
                  cli::flag("float", settings.floats, "write 32-bit float samples, not 16-bit integers"),
                  cli::out_dir_option(settings.out_dir),
                  cli::option(
                      "precision", settings.vocoder.precision, "KIND",
                      "of HiFi-GAN's products; a device without that kind uses fp32, as CPUs do for fp16")
                      .choices({"fp32", "bf16", "fp16"}),
                  cli::option("chunk-frames", settings.vocoder.chunk_frames, "N",
                              "frames in a chunk; 0 suits the device")
                      .range(0, 65536),
                  cli::device_option(settings.vocoder.device), cli::keep_going_option(settings.keep_going),
                  cli::threads_option(settings.vocoder.threads)},
  };
}

void finish(WavWriter& wav) {
  wav.finish();
  if (wav.clipped() > 0)
    report(std::format("{} samples were too loud and are clipped; --float keeps them", wav.clipped()));
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  if (!settings.out_dir.empty() && arguments.output != "-")
    throw UsageError("give -o or --out-dir, not both");
  const SampleFormat format = settings.floats ? SampleFormat::kFloat : SampleFormat::kPcm16;
  const Renderer renderer(settings.vocoder);
  std::optional<WavWriter> wav;
  if (settings.out_dir.empty()) wav.emplace(arguments.output, renderer.rate(), format);
  StreamReader reader(arguments.inputs()[0]);
  std::optional<Header> header = reader.next_header();
  if (!header) throw Error("{}: holds no utterance", reader.name());
  const auto render = [&](StreamReader& from, const Header& utterance, WavWriter& to, int threads) {
    renderer.render(utterance, std::bind_front(&StreamReader::read_rest, &from), threads,
                    std::bind_front(&WavWriter::write, &to));
  };
  const auto render_file = [&](StreamReader& from, const Header& utterance, const std::string& path,
                               int threads) {
    WavWriter own(path, renderer.rate(), format);
    render(from, utterance, own, threads);
    finish(own);
    return true;
  };
  cli::Batch batch(settings.keep_going);
  OrderedPool<bool> short_ones(settings.vocoder.threads, [](bool) {});
  short_ones.finish_after([&] {
    for (KeyedFolder folder(settings.out_dir); header; header = reader.next_header()) {
      std::string path;
      const bool usable = batch.attempt([&] {
        at_place(reader.name(), [&] { renderer.check(*header); });
        if (!wav) path = folder.claim(header->key, ".wav");
      });
      if (!usable) continue;
      if (wav) {
        render(reader, *header, *wav, settings.vocoder.threads);
      } else if (const std::optional<StreamReader> own = reader.split_off_short()) {
        short_ones.submit([&, path, from = *own, utterance = *header]() mutable {
          return render_file(from, utterance, path, 1);
        });
      } else {
        render_file(reader, *header, path, settings.vocoder.threads);
      }
    }
  });
  if (wav) finish(*wav);
  batch.finish();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
