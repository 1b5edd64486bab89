#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace kobushi {

// `requested`, or for 0 the cores that this process may use, given its affinity and CPU quota.
int thread_count(int requested);

// Runs jobs on worker threads, and hands their results to `consume` in the order of submission, on the
// thread that submits. Few jobs are in flight at once, so memory stays flat. Workers sleep when idle.
template <class Result>
class OrderedPool {
 public:
  OrderedPool(int threads, std::function<void(Result)> consume)
      : threads_(thread_count(threads)), consume_(std::move(consume)) {}

  void submit(std::function<Result()> job) {
    std::packaged_task<Result()> task(std::move(job));
    results_.push_back(task.get_future());
    if (threads_ == 1) {
      task();
    } else {
      if (workers_.size() < threads_) workers_.emplace_back([this](std::stop_token stop) { work(stop); });
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(std::move(task));
      wake_.notify_one();
    }
    while (results_.size() > 2 * threads_ || oldest_is_ready()) consume_oldest();
  }

  // Consumes all that is in flight. The pool can be used again.
  void finish() {
    while (!results_.empty()) consume_oldest();
  }

  // Runs `work`, which submits, and finishes. If `work` fails, what it has submitted is still consumed.
  void finish_after(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      finish();
      throw;
    }
    finish();
  }

 private:
  bool oldest_is_ready() const {
    return !results_.empty() &&
           results_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  void consume_oldest() {
    auto pending = std::exchange(results_, {});  // so that nothing is consumed after a failure
    consume_(pending.front().get());
    pending.pop_front();
    results_ = std::move(pending);
  }

  void work(std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
      std::packaged_task<Result()> task = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  size_t threads_;
  std::function<void(Result)> consume_;
  std::deque<std::future<Result>> results_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::packaged_task<Result()>> waiting_;
  std::vector<std::jthread> workers_;  // last, so that they stop before the rest is destroyed
};

}  // namespace kobushi
