#include "score/lyrics.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/error.h"
#include "base/report.h"
#include "base/text.h"
#include "score/english.h"
#include "score/japanese.h"
#include "score/phonemes.h"
#include "score/pinyin.h"

namespace kobushi {
namespace {

using Phonemes = std::vector<std::string>;
using Reading = std::optional<Phonemes>;

constexpr size_t kMaxLyricBytes = 1000;

// What is sung on a note, or a part of it if the lyric has several words.
struct Piece {
  size_t note = 0;
  std::string text;
};

// A word of English is spread over its pieces; in the other languages each piece stands alone.
using Word = std::vector<Piece>;

// Without punctuation, hyphens and a verse's number.
std::string bare(std::string text) {
  for (const char* mark : {"’", "‘", "`"}) text = replace_all(text, mark, "'");
  for (const char* mark : {"“", "”", "…", "—", "–", "，", "。", "、", "！", "？"})
    text = replace_all(text, mark, "");
  std::erase_if(text,
                [](char c) { return std::string_view(".,;:!?\"()-+_*~").find(c) != std::string_view::npos; });
  return lower(text.erase(0, text.find_first_not_of("0123456789")));
}

std::vector<Word> words_of(std::span<const Note> notes) {
  std::vector<Word> words;
  bool open = false;
  for (size_t note = 0; note < notes.size(); ++note) {
    std::string lyric = notes[note].lyric;
    if (lyric.size() > kMaxLyricBytes)
      throw Error("{}: a lyric is longer than the limit of {} bytes", notes[note].place, kMaxLyricBytes);
    for (const char* gap : {"‿", "\u00A0", "\u3000"}) lyric = replace_all(lyric, gap, " ");
    for (const std::string& text :
         lyric.find('[') == std::string::npos ? split(lyric, " \t\n\r") : std::vector{lyric}) {
      const bool takes_next_syllable =
          text.starts_with('+') || (text.starts_with('-') && !bare(text).empty());
      if (bare(text).empty() && !takes_next_syllable && text.find('[') == std::string::npos) continue;
      if (words.empty() || (!open && !takes_next_syllable)) words.emplace_back();
      words.back().push_back({note, text});
      open = text.ends_with('-');
    }
  }
  return words;
}

std::string spelling_of(const Word& word) {
  std::string text;
  for (const Piece& piece : word) text += bare(piece.text);
  return text;
}

Reading bracketed(const std::string& text) {
  const size_t open = text.find('[');
  if (open == std::string::npos) return std::nullopt;
  return split(text.substr(open + 1, text.find(']', open) - open - 1), " ,");
}

// A list for each of `count` notes. A syllable starts with the last consonant before its vowel, or with two
// where the second is a liquid or a glide. The last note takes what is left.
std::vector<Phonemes> spread(const Phonemes& phonemes, size_t count) {
  std::vector<Phonemes> parts(1);
  for (const std::string& symbol : phonemes) {
    Phonemes& last = parts.back();
    const auto coda = std::find_if(last.rbegin(), last.rend(), is_nucleus).base();
    if (is_nucleus(symbol) && coda != last.begin() && parts.size() < count) {
      const bool cluster = last.end() - coda >= 2 && sound_of(last.back()).opening >= 0.8 &&
                           sound_of(last[last.size() - 2]).opening < 0.5;
      const auto onset = last.end() - std::min<ptrdiff_t>(last.end() - coda, cluster ? 2 : 1);
      Phonemes next(onset, last.end());
      last.erase(onset, last.end());
      parts.push_back(std::move(next));
    }
    parts.back().push_back(symbol);
  }
  parts.resize(count);
  return parts;
}

// The phonemes of each piece, or nothing if the word cannot be read in `language`.
std::optional<std::vector<Phonemes>> read_word(const Word& word, const std::string& language,
                                               const std::optional<Dictionary>& dictionary) {
  const std::string spelling = spelling_of(word);
  const bool continues_by_plus =
      std::all_of(word.begin() + 1, word.end(), [](const Piece& piece) { return bare(piece.text).empty(); });
  Reading whole = continues_by_plus ? bracketed(word[0].text) : std::nullopt;
  if (!whole && dictionary) whole = dictionary->find(spelling);
  if (!whole && language == "en") whole = english_phonemes(spelling);
  if (whole) return spread(*whole, word.size());

  std::vector<Phonemes> pieces;
  for (const Piece& piece : word) {
    const std::string text = bare(piece.text);
    Reading read = text.empty() ? Phonemes() : bracketed(piece.text);
    if (!read && dictionary) read = dictionary->find(text);
    if (!read && language == "zh") read = pinyin_phonemes(text);
    if (!read && language == "en") read = english_phonemes(text);
    // Romaji also serves for vocables such as "na" that no dictionary has.
    if (!read) read = japanese_phonemes(piece.text);
    if (!read) return std::nullopt;
    pieces.push_back(*read);
  }
  return pieces;
}

bool is_latin(const Word& word) {
  const std::u32string letters = code_points(spelling_of(word));
  return !letters.empty() && !bracketed(word[0].text) &&
         std::ranges::all_of(letters, [](char32_t letter) { return letter < 0x250; });
}

std::string language_of(std::vector<Word> words, const std::optional<Dictionary>& dictionary) {
  const bool has_kana = std::ranges::any_of(words, [](const Word& word) {
    return !is_latin(word) && !bracketed(word[0].text) && japanese_phonemes(word[0].text);
  });
  std::erase_if(words, [&](const Word& word) {
    return !is_latin(word) ||
           (dictionary && (dictionary->find(spelling_of(word)) || dictionary->find(bare(word[0].text))));
  });
  const auto readable = [&](const auto& reads) {
    return std::ranges::count_if(words, [&](const Word& word) {
      return std::ranges::all_of(
          word, [&](const Piece& piece) { return bare(piece.text).empty() || reads(bare(piece.text)); });
    });
  };
  const auto as_romaji = readable(japanese_phonemes);
  const auto as_pinyin = readable(pinyin_phonemes);
  const bool has_tones = std::ranges::any_of(
      words, [](const Word& word) { return spelling_of(word).find_first_of("1234") != std::string::npos; });
  const auto all = std::ssize(words);
  if (as_pinyin == all && (as_romaji < all || has_tones) && !has_kana) return "zh";
  if (as_romaji == all) return "ja";
  const auto as_english = std::ranges::count_if(
      words, [](const Word& word) { return english_phonemes(spelling_of(word)).has_value(); });
  return as_english >= std::max(as_romaji, as_pinyin) || has_kana ? "en"
         : as_pinyin > as_romaji                                  ? "zh"
                                                                  : "ja";
}

}  // namespace

cli::Options lyric_options(LyricOptions& options) {
  return {cli::option("language", options.language, "CODE",
                      "what Latin letters are: romaji, pinyin or English; auto takes what fits the song")
              .choices({"auto", "ja", "zh", "en"}),
          cli::option("dictionary", options.dictionary, "FILE",
                      "words and their phonemes, as DiffSinger or CMUdict lists them; asked first"),
          cli::option("syllable", options.syllable, "TEXT", "sing this on every note, in place of the lyrics")
              .suggest({"la", "a", "na", "u"})};
}

Pronouncer::Pronouncer(LyricOptions options) : options_(std::move(options)) {
  if (!options_.dictionary.empty()) dictionary_ = read_dictionary(options_.dictionary);
}

std::vector<Phonemes> Pronouncer::operator()(const Score& score) const {
  const bool one_syllable = !options_.syllable.empty();
  if (!one_syllable && !score.has_lyrics())
    throw Error("has no lyrics; sing it without words with --syllable la");
  const Note syllable{.lyric = options_.syllable};
  const std::vector<Word> words = words_of(one_syllable ? std::span(&syllable, 1) : std::span(score.notes));
  const std::string language =
      options_.language == "auto" ? language_of(words, dictionary_) : options_.language;
  const auto is_known = [&](const Word& word) { return english_phonemes(spelling_of(word)).has_value(); };
  // A name in an English song is guessed; a song in another language is not.
  const bool may_guess =
      options_.language == "en" || (language == "en" && 4 * std::ranges::count_if(words, is_known) >=
                                                            3 * std::ranges::count_if(words, is_latin));
  std::set<std::string> guessed;
  std::vector<Phonemes> phonemes(score.notes.size());
  for (const Word& word : words) {
    auto pieces = read_word(word, language, dictionary_);
    if (const Reading guess =
            !pieces && may_guess ? guess_english_phonemes(spelling_of(word)) : std::nullopt) {
      pieces = spread(*guess, word.size());
      guessed.insert(spelling_of(word));
    }
    if (!pieces && one_syllable)
      throw UsageError("cannot read '{}' after --syllable; try la", options_.syllable);
    if (!pieces) {
      const auto at_fault = std::ranges::find_if(
          word, [&](const Piece& piece) { return !read_word({piece}, language, dictionary_); });
      const Piece& piece = at_fault == word.end() ? word[0] : *at_fault;
      throw Error(
          "{}: cannot read the syllable '{}' as kana, romaji, pinyin or English; respell it, write its "
          "phonemes as [l a], or sing without words with --syllable la",
          score.notes[piece.note].place, piece.text);
    }
    for (size_t i = 0; i < word.size(); ++i)
      phonemes[word[i].note].insert(phonemes[word[i].note].end(), (*pieces)[i].begin(), (*pieces)[i].end());
  }
  if (!guessed.empty())
    report("these words are in no dictionary, and are guessed from their spelling: " +
           join({guessed.begin(), guessed.end()}, ", "));
  if (one_syllable) std::fill(phonemes.begin() + 1, phonemes.end(), phonemes[0]);
  return phonemes;
}

}  // namespace kobushi
