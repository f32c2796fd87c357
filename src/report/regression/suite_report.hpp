// What `locosim check` prints. Every format stays valid whatever a case is named.
#pragma once

#include "io/suite/suite_run.hpp"
#include "report/text_table.hpp"

namespace locosim {

std::string suiteText(const SuiteResult& suite, Paint paint);
std::string suiteJson(const SuiteResult& suite);
std::string suiteJUnit(const SuiteResult& suite);
/// Short enough for a comment on a pull request.
std::string suiteMarkdown(const SuiteResult& suite);

}  // namespace locosim
