#include "labels/hts.h"
#include "support.h"

namespace kobushi {
namespace {

TEST(Hts, ReadsTicksSecondsAndFullContext) {
  const std::vector<Label> expected = {{0, 3'000'000, "pau"}, {3'000'000, 3'800'000, "r"}};
  EXPECT_EQ(parse_phoneme_labels("0 3000000 pau\n3000000 3800000 r\n"), expected);
  EXPECT_EQ(parse_phoneme_labels("0.0\t0.3\tpau\n0.3\t0.38\tr\n"), expected);
  EXPECT_EQ(parse_phoneme_labels(
                "0 3000000 p@xx^xx-pau+r=a_xx/A:xx|1;2\n3000000 3800000 c@xx^pau-r+a=xx/A:xx|1;2\n"),
            expected);
  EXPECT_EQ(parse_phoneme_labels(phoneme_label_text(expected)), expected);
}

TEST(Hts, RefusesImpossibleTimes) {
  EXPECT_TRUE(
      fails_with("line 2: 'b' ends before it starts", [] { parse_phoneme_labels("0 1 a\n2 1 b\n"); }));
  EXPECT_TRUE(fails_with("line 2: 'b' starts before", [] { parse_phoneme_labels("0 2 a\n1 3 b\n"); }));
  survives_damage("0 3000000 pau\n3000000 3800000 r\n3800000 8000000 a\n", parse_phoneme_labels);
}

}  // namespace
}  // namespace kobushi
