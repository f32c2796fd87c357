// A suite's results as JUnit XML, which CI servers show as tests. It holds no times, so it repeats to the byte.
#include "base/compose.hpp"
#include "report/plot/markup.hpp"
#include "report/regression/case_words.hpp"
#include "report/regression/suite_report.hpp"

namespace locosim {
namespace {

std::string escapedLines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    lines += escaped(text.substr(0, end)) + '\n';
  }
  return lines;
}

std::string caseXml(const CaseResult& result, const std::string& suiteName) {
  const std::string opener = compose(R"(    <testcase classname="{}" name="{}")", suiteName, escaped(titleOf(result)));
  const std::vector<std::string> findings = findingsOf(result);
  if (findings.empty()) return opener + "/>\n";
  const std::string body = escapedLines(join(findings, "\n") + '\n' + detailsOf(result, {}));
  if (result.verdict() == Verdict::passed) {
    return compose("{}>\n      <system-out>{}</system-out>\n    </testcase>\n", opener, body);
  }
  const std::string_view tag = result.verdict() == Verdict::failed ? "failure" : "error";
  return compose("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opener, tag,
                 escaped(findings.front()), body);
}

}  // namespace

std::string suiteJUnit(const SuiteResult& suite) {
  const std::string name = escaped(suite.name);
  const std::string counts = compose(R"(name="{}" tests="{}" failures="{}" errors="{}")", name, suite.cases.size(),
                                     suite.count(Verdict::failed), suite.count(Verdict::error));
  std::string xml =
      compose("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", counts);
  for (const CaseResult& result : suite.cases) xml += caseXml(result, name);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace locosim
