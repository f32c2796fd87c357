#include "base/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <string>
#include <vector>

namespace locosim::test {
namespace {

TEST(Parallel, TheEarliestFailureIsReportedThoughALaterOneComesFirst) {
  for (int round = 0; round < 50; ++round) {
    std::latch laterOneFails(1);
    std::atomic<std::uint64_t> started = 0;
    std::vector<std::uint64_t> finished;
    std::string reported;
    try {
      runInOrder(1000, 2, [&](std::uint64_t index) -> Finish {
        ++started;
        if (index < 2) return [&, index] { finished.push_back(index); };
        if (index == 2) laterOneFails.wait();
        if (index == 3) laterOneFails.count_down();
        throw std::runtime_error(std::to_string(index));
      });
    } catch (const std::runtime_error& error) {
      reported = error.what();
    }
    EXPECT_EQ(reported, "2");
    EXPECT_EQ(finished, (std::vector<std::uint64_t>{0, 1}));
    EXPECT_EQ(started, 4U);
  }
}

}  // namespace
}  // namespace locosim::test
