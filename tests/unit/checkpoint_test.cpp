#include "checkpoint/checkpoint.h"

#include "checkpoint/pickle.h"
#include "support.h"

namespace kobushi {
namespace {

Arrays all_of(const std::string& bytes) {
  return at_place("checkpoint",
                  [&] { return parse_checkpoint(bytes, [](const std::string&) { return true; }); });
}

TEST(Checkpoint, ReadsViewsAndEveryFloatTypeInEachContainer) {
  for (const char* file : {"legacy.pt", "zip.pt", "protocol4.pt", "plain.safetensors"}) {
    const std::string bytes = bytes_in(test_data("vocoders/") + file);
    const Arrays arrays = all_of(bytes);
    EXPECT_EQ(arrays.size(), 4) << file;
    EXPECT_EQ(arrays.at("model.turned").shape, (std::vector<int64_t>{3, 2})) << file;
    EXPECT_EQ(arrays.at("model.turned").values, (std::vector<float>{1, 5, 2, 6, 3, 7})) << file;
    for (const char* name : {"model.half", "model.brain", "model.double"})
      EXPECT_EQ(arrays.at(name).values, (std::vector<float>{-1.5, 0.25})) << file;
    survives_damage(bytes, all_of);
  }
}

TEST(Pickle, RecordsACallAndNeverMakesIt) {
  const std::string marker = scratch_path("marker");
  const std::string command = "touch " + marker;
  const std::string pickled =
      "\x80\x02"
      "cos\nsystem\nX" +
      pack(static_cast<uint32_t>(command.size())) + command + "\x85R.";
  ByteReader bytes(pickled);
  Unpickler pickle;
  EXPECT_EQ(pickle.load(bytes).text, "os.system");
  EXPECT_TRUE(fails_with("not one from torch.save", [&] { all_of(pickled); }));
  EXPECT_FALSE(std::filesystem::exists(marker));
}

}  // namespace
}  // namespace kobushi
