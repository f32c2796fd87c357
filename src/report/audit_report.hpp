// What `locosim audit` prints.
#pragma once

#include "analysis/audit/audit.hpp"
#include "report/text_table.hpp"

namespace locosim {

struct AuditReport {
  std::string presetName;
  Stats stats;
  ProbeSettings settings;
  std::vector<AuditResult> results;
};

std::string auditText(const AuditReport& report, Paint paint);
std::string auditJson(const AuditReport& report);
/// The trace that reproduces a finding, with a description of what to look for.
std::string findingTraceJson(const AuditResult& result);

}  // namespace locosim
