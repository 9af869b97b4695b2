#include "app/record/recorder.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "engine/base/system.hpp"

namespace wakelab {

using namespace std::chrono_literals;

class Recorder::Queue {
  friend Recorder;
  static constexpr size_t longest = 6;

  void feed(Encoder& encoder) {
    system::lower_thread_priority();
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closed_ || !frames_.empty(); });
      if (frames_.empty()) break;
      const Image frame = std::move(frames_.front());
      frames_.pop_front();
      lock.unlock();
      changed_.notify_all();
      encoder.add(frame);
    }
    encoder.finish();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Image> frames_;
  bool closed_ = false;
  std::shared_future<void> worker_;
};

Recorder::Recorder(std::unique_ptr<Encoder> encoder) : queue_(std::make_unique<Queue>()) {
  queue_->worker_ =
      std::async(std::launch::async, [this, owned = std::move(encoder)] { queue_->feed(*owned); });
}

Recorder::~Recorder() {
  close();
  queue_->worker_.wait();
}

bool Recorder::has_room() const {
  const std::lock_guard lock(queue_->mutex_);
  return queue_->frames_.size() < Queue::longest;
}

void Recorder::add(Image frame) {
  std::unique_lock lock(queue_->mutex_);
  while (!is_done() && queue_->frames_.size() >= Queue::longest)
    queue_->changed_.wait_for(lock, 50ms);
  if (is_done()) queue_->worker_.get();
  queue_->frames_.push_back(std::move(frame));
  ++frames_;
  queue_->changed_.notify_all();
}

void Recorder::close() {
  const std::lock_guard lock(queue_->mutex_);
  queue_->closed_ = true;
  queue_->changed_.notify_all();
}

bool Recorder::is_done() const { return queue_->worker_.wait_for(0s) == std::future_status::ready; }

void Recorder::finish() {
  close();
  queue_->worker_.get();
}

}  // namespace wakelab
