// Slow work is handed to an executor, so that its owner needs no thread of its own.
#pragma once

#include <functional>
#include <future>
#include <list>
#include <utility>

#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {

/// Runs a job now or later, on any thread.
using Executor = std::function<void(std::function<void()>)>;

inline void run_at_once(const std::function<void()>& job) { job(); }

/// To drop the future does not wait for the work, so that must own all that it uses.
template <class Work>
auto start_on(const Executor& executor, Work work) {
  const auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
  auto result = task->get_future();
  executor([task] { (*task)(); });
  return result;
}

/// On a thread, for which the future waits when it goes. Without threads, it is done at once.
template <class Work>
auto in_background(Work work) {
  return system::has_threads() ? std::async(std::launch::async, std::move(work))
                               : start_on(run_at_once, std::move(work));
}

/// Each job in the background. The executor's last copy waits for them all.
inline Executor on_threads() {
  return [running = std::make_shared<std::list<std::future<void>>>()](std::function<void()> job) {
    running->remove_if(is_ready<void>);
    running->push_back(
        in_background([own = std::move(job)]() mutable { std::exchange(own, {})(); }));
  };
}

}  // namespace wakelab
