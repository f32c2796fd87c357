// Presets of one script that are measured together.
#pragma once

#include <functional>

#include "controllers/script/lanes/frame.hpp"

namespace locosim::script::lanes {

/// Null for a script that cannot be lowered. A program lives as long as its script.
using ProgramFor = std::function<const Program*(const Purpose&)>;

/// Null if lanes would be of no use to them.
std::unique_ptr<Cohort> cohortOf(const Declarations& script, std::span<const Stats> presets, InstructionSet set,
                                 ProgramFor programFor);

/// A character that shares its frames with the others of this thread's cohort; or null, if the stats are not of one.
std::unique_ptr<Character> beginInCohort(const Stats& stats, const Start& start, double fps);

}  // namespace locosim::script::lanes
