#include "events/figures.h"

#include <cmath>
#include <limits>

#include "base/numeric.h"

namespace kobushi {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

double ratio(int64_t part, int64_t whole) {
  return whole == 0 ? kUndefined : static_cast<double>(part) / static_cast<double>(whole);
}

// sed_eval adds an epsilon to the divisor, which makes errors against an empty reference about 1e16.
double rate(int64_t errors, int64_t reference, bool as_sed_eval) {
  return as_sed_eval ? static_cast<double>(errors) /
                           (static_cast<double>(reference) + std::numeric_limits<double>::epsilon())
                     : ratio(errors, reference);
}

double mean_of_defined(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  double sum = 0;
  for (const double value : values) sum += value;
  return values.empty() ? kUndefined : sum / static_cast<double>(values.size());
}

std::map<std::string, double> measures(const ClassCounts& counts, int64_t substitutions, bool as_sed_eval) {
  // Predicting none of a class that is there has no precision; it counts as 0, so that silence does not pay.
  const bool never_predicted = !as_sed_eval && counts.estimated == 0 && counts.reference > 0;
  const int64_t errors = counts.reference + counts.estimated - 2 * counts.hits - substitutions;
  return {{"f", f_measure(counts, as_sed_eval)},
          {"precision", never_predicted ? 0 : ratio(counts.hits, counts.estimated)},
          {"recall", ratio(counts.hits, counts.reference)},
          {"error_rate", rate(errors, counts.reference, as_sed_eval)}};
}

Json or_null(double value) { return std::isnan(value) ? Json() : Json(value); }

Json interval(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? Json() : Json{quantile(values, 0.025), quantile(values, 0.975)};
}

}  // namespace

double f_measure(const ClassCounts& counts, bool as_sed_eval) {
  return as_sed_eval && (counts.reference == 0 || counts.estimated == 0)
             ? kUndefined
             : ratio(2 * counts.hits, counts.reference + counts.estimated);
}

double macro_f(const Counts& counts, bool as_sed_eval) {
  std::vector<double> values(counts.classes.size());
  std::ranges::transform(counts.classes, values.begin(),
                         [&](const ClassCounts& each) { return f_measure(each, as_sed_eval); });
  return mean_of_defined(values);
}

Json figures_of(const Counts& counts, const std::vector<std::string>& classes, bool as_sed_eval) {
  const auto tallies = [](const ClassCounts& each) {
    return Json{{"hits", each.hits}, {"reference", each.reference}, {"estimated", each.estimated}};
  };
  const ClassCounts total = counts.total();
  Json figures = tallies(total);
  figures["classes"] = Json::object();
  std::map<std::string, std::vector<double>> by_class;
  for (size_t i = 0; i < classes.size(); ++i) {
    Json& entry = figures["classes"][classes[i]] = tallies(counts.classes[i]);
    for (const auto& [name, value] : measures(counts.classes[i], 0, as_sed_eval))
      entry[name] = or_null(by_class[name].emplace_back(value));
  }
  for (const auto& [name, value] : measures(total, counts.substitutions, as_sed_eval)) {
    figures["micro_" + name] = or_null(value);
    figures["macro_" + name] = or_null(mean_of_defined(by_class[name]));
  }
  figures.update({{"substitutions", counts.substitutions},
                  {"deletions", total.reference - total.hits - counts.substitutions},
                  {"insertions", total.estimated - total.hits - counts.substitutions}});
  if (const int64_t cells = counts.segments * std::ssize(classes); cells > 0) {
    figures["accuracy"] = ratio(cells - total.reference - total.estimated + 2 * total.hits, cells);
  }
  return figures;
}

void add_intervals(Json& figures, const std::vector<Counts>& by_singer,
                   const std::vector<std::string>& classes, int draws, int seed, bool as_sed_eval) {
  Random random(seed);
  std::vector<double> micro, macro;
  std::vector<std::vector<double>> by_class(classes.size());
  for (int draw = 0; draw < draws; ++draw) {
    Counts sample;
    for (size_t i = 0; i < by_singer.size(); ++i) sample += by_singer[random.below(std::ssize(by_singer))];
    micro.push_back(f_measure(sample.total(), as_sed_eval));
    macro.push_back(macro_f(sample, as_sed_eval));
    for (size_t i = 0; i < classes.size(); ++i)
      by_class[i].push_back(f_measure(sample.classes[i], as_sed_eval));
  }
  figures.update({{"micro_f_interval", interval(micro)}, {"macro_f_interval", interval(macro)}});
  for (size_t i = 0; i < classes.size(); ++i)
    figures["classes"][classes[i]]["f_interval"] = interval(by_class[i]);
}

}  // namespace kobushi
