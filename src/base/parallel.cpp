#include "base/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace locosim {
namespace {

class OrderedWork {
 public:
  OrderedWork(std::uint64_t count, std::uint64_t window, const std::function<Finish(std::uint64_t)>& task)
      : count_(count), window_(window), task_(task) {}

  void work() {
    std::unique_lock lock(mutex_);
    try {
      for (;;) {
        progressed_.wait(lock, [&] { return failure_ || started_ == count_ || started_ < finished_ + window_; });
        if (failure_ || started_ == count_) return;
        const std::uint64_t index = started_++;
        Finish finish = perform(index, lock);
        waiting_.emplace(index, std::move(finish));
        finishThoseDue(lock);
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure_) failure_ = std::current_exception();
      progressed_.notify_all();
    }
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// A failure waits its turn as a result does, so the earliest task's is reported, whichever thread fails first.
  Finish perform(std::uint64_t index, std::unique_lock<std::mutex>& lock) try {
    lock.unlock();
    Finish finish = task_(index);
    lock.lock();
    return finish;
  } catch (...) {
    lock.lock();
    count_ = started_;
    return [failure = std::current_exception()] { std::rethrow_exception(failure); };
  }

  /// While one runs it is neither waiting nor counted, so no other thread finds one due.
  void finishThoseDue(std::unique_lock<std::mutex>& lock) {
    while (!failure_ && waiting_.contains(finished_)) {
      const Finish finish = std::move(waiting_.extract(finished_).mapped());
      lock.unlock();
      if (finish) finish();
      lock.lock();
      ++finished_;
      progressed_.notify_all();
    }
  }

  std::uint64_t count_;
  std::uint64_t window_;
  const std::function<Finish(std::uint64_t)>& task_;
  std::mutex mutex_;
  std::condition_variable progressed_;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  std::map<std::uint64_t, Finish> waiting_;
  std::exception_ptr failure_;
};

}  // namespace

unsigned availableThreads() {
#ifdef __linux__
  // A batch scheduler or taskset may have granted only some of the machine.
  cpu_set_t granted;
  if (sched_getaffinity(0, sizeof granted, &granted) == 0) return static_cast<unsigned>(CPU_COUNT(&granted));
#endif
  return std::clamp(std::thread::hardware_concurrency(), 1U, kMaxThreads);
}

void runInOrder(std::uint64_t count, unsigned threads, const std::function<Finish(std::uint64_t)>& task) {
  constexpr std::uint64_t kTasksAheadPerThread = 4;
  OrderedWork work(count, kTasksAheadPerThread * std::max(threads, 1U), task);
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<std::uint64_t>(threads, count)) {
    try {
      helpers.emplace_back([&] { work.work(); });
    } catch (const std::system_error&) {
      break;  // the system has no more threads to give, and the result does not depend on their number
    }
  }
  work.work();
  for (std::thread& helper : helpers) helper.join();
  work.rethrowFailure();
}

}  // namespace locosim
