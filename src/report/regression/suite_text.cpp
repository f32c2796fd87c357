// A suite's results for a terminal.
#include <algorithm>

#include "base/compose.hpp"
#include "report/regression/case_words.hpp"
#include "report/regression/suite_report.hpp"

namespace locosim {
namespace {

/// One retune can fail every golden, and the first few say why.
constexpr std::size_t kMostExplained = 3;

Tone toneOf(const CaseResult& result) {
  if (result.verdict() != Verdict::passed) return Tone::bad;
  return result.wroteGolden() ? Tone::changed : Tone::good;
}

bool goldenDiffers(const CaseResult& result) { return result.golden && result.golden->status == GoldenStatus::differs; }

}  // namespace

std::string suiteText(const SuiteResult& suite, Paint paint) {
  std::string text;
  std::vector<const CaseResult*> explicable;
  for (const CaseResult& result : suite.cases) {
    text += compose("{} {}\n", paint(toneOf(result), compose("{:8}", outcomeOf(result))), titleOf(result));
    for (const std::string& finding : findingsOf(result)) text += compose("{:11}{}\n", "", finding);
    if (!detailsOf(result, {}).empty()) explicable.push_back(&result);
  }
  for (const CaseResult* result : std::span(explicable).first(std::min(explicable.size(), kMostExplained))) {
    text += compose("\n{}\n{}", paint(Tone::heading, "== " + titleOf(*result)), detailsOf(*result, paint));
  }
  const bool allPassed = suite.count(Verdict::passed) == suite.cases.size();
  text += compose("\n{}.\n", paint(allPassed ? Tone::good : Tone::bad, totalsOf(suite)));
  if (std::none_of(suite.cases.begin(), suite.cases.end(), goldenDiffers)) return text;
  if (explicable.size() > kMostExplained) text += "--filter NAME explains any other case. ";
  return text + "If the change is intended, --update writes the goldens anew.\n";
}

}  // namespace locosim
