#pragma once

#include <cstdint>
#include <functional>

namespace locosim {

inline constexpr unsigned kMaxThreads = 1024;

/// The processors that this process may use.
unsigned availableThreads();

/// What is left of a task once its parallel part is done.
using Finish = std::function<void()>;

/// Runs tasks 0 to count - 1 on several threads, and the Finish that each returns one at a time and in order. Only a
/// few tasks per thread are ever ahead of the oldest, which bounds memory. An exception stops all, and that of
/// the earliest task is rethrown.
void runInOrder(std::uint64_t count, unsigned threads, const std::function<Finish(std::uint64_t)>& task);

}  // namespace locosim
