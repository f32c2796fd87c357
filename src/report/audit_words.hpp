// Each finding of an audit in plain sentences.
#pragma once

#include <string>

#include "analysis/audit/audit.hpp"

namespace locosim {

struct FindingWords {
  std::string summary;      ///< What was measured. May be empty where the check passed.
  std::string inTrace;      ///< What to look for when its trace is played.
  std::string_view inCode;  ///< What a programmer might change where no stat helps, if anything is known.
};

FindingWords wordsFor(const AuditResult& result);

}  // namespace locosim
