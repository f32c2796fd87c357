// What `locosim verify` prints.
#pragma once

#include "analysis/log/verify.hpp"
#include "io/json/writer.hpp"
#include "report/text_table.hpp"

namespace locosim {

struct VerifyReport {
  std::string presetName;
  const Stats& stats;
  const GameLog& log;
  const Agreement& agreement;
  RuleAdvice advice;
};

std::string verifyText(const VerifyReport& report, std::size_t stretchesShown, Paint paint);
std::string verifyJson(const VerifyReport& report);

/// Such as "2990 of 2999 frames (99.7%)". It says 100% only for all.
std::string matchWords(std::size_t matched, std::size_t compared);
/// Such as "0.0123 m/s".
std::string errorWords(double error);
/// A line on the frames that were not compared, or nothing.
std::string leftOutWords(const Agreement& agreement);
/// Adds the counts and the errors to the object that is open.
void writeAgreement(JsonWriter& json, const Agreement& agreement);

}  // namespace locosim
