// What must hold for any bytes at all. A parser may refuse them with Error, and do nothing else but succeed.
#pragma once

#include <cstdint>
#include <functional>

#include "io/references.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim::fuzz {

/// Aborts, which libFuzzer reports with the input.
void require(bool holds, const char* what);
/// Checks that a note is fit for a terminal.
void takeNote(const std::string& note);
Located fileOf(std::string bytes);

/// Runs `read`, and says whether it accepted the input. A refusal must name the file and be fit for a terminal.
bool accepts(const std::function<void()>& read);
/// Its first frames must be finite, and its start must convert to JSON that reads back.
void checkTimeline(const Timeline& timeline);

}  // namespace locosim::fuzz
