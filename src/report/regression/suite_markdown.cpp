// A suite's results in GitHub's and GitLab's Markdown.
#include "base/compose.hpp"
#include "base/words.hpp"
#include "report/regression/case_words.hpp"
#include "report/regression/suite_report.hpp"

namespace locosim {
namespace {

/// GitHub refuses a comment of more than 65,536 characters. The table and the details each have this room.
constexpr std::size_t kRoom = 30'000;

/// Text that no renderer takes for markup, a table's edge, a link, a mention or a formula.
std::string plain(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_~[]<>|&#$").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
    if (c == '@') safe += "&#8203;";
  }
  return safe;
}

std::string rowOf(const CaseResult& result) {
  std::vector<std::string> findings = findingsOf(result);
  for (std::string& finding : findings) finding = plain(finding);
  const std::string_view emphasis = result.verdict() == Verdict::passed ? "" : "**";
  return compose("| {0}{1}{0} | {2} | {3} |\n", emphasis, outcomeOf(result), plain(titleOf(result)),
                 join(findings, "<br>"));
}

/// No line of the details begins with users' text, so none can close the fence.
std::string foldOf(const CaseResult& result) {
  const std::string details = detailsOf(result, {});
  if (details.empty()) return {};
  return compose("\n#### {}\n\n<details><summary>What changed</summary>\n\n```text\n{}```\n\n</details>\n",
                 plain(titleOf(result)), details);
}

}  // namespace

std::string suiteMarkdown(const SuiteResult& suite) {
  std::string rows;
  std::string folds;
  std::size_t unlisted = 0;
  for (const CaseResult& result : suite.cases) {
    if (findingsOf(result).empty()) continue;
    if (const std::string row = rowOf(result); rows.size() + row.size() <= kRoom) {
      rows += row;
    } else {
      ++unlisted;
    }
    if (const std::string fold = foldOf(result); folds.size() + fold.size() <= kRoom) folds += fold;
  }
  std::string text = compose("### {}: {}\n", plain(suite.name), totalsOf(suite));
  if (!rows.empty()) text += "\n| Result | Case | What happened |\n|---|---|---|\n" + rows;
  if (unlisted > 0) text += compose("\nAnd {} more.\n", unlisted);
  return text + folds;
}

}  // namespace locosim
