// The words that all of a suite's reports share. They hold no control characters but their own line ends.
#pragma once

#include "io/suite/suite_run.hpp"
#include "report/text_table.hpp"

namespace locosim {

/// Its name, and its rate if it has several.
std::string titleOf(const CaseResult& result);
/// "ok", "FAILED", "ERROR", "created" or "updated".
std::string outcomeOf(const CaseResult& result);
/// A line for each thing that failed or was written, without line ends. Empty for a plain pass.
std::vector<std::string> findingsOf(const CaseResult& result);
/// How the golden differed; empty unless it failed or was replaced.
std::string detailsOf(const CaseResult& result, Paint paint);
/// Such as "11 passed, 1 failed; 2 goldens written".
std::string totalsOf(const SuiteResult& suite);

}  // namespace locosim
