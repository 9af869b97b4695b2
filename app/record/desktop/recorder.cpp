#include "app/record/recorder.hpp"

#include "engine/base/system.hpp"

namespace wakelab {
namespace {

using namespace std::chrono_literals;

constexpr size_t longest_queue = 6;

}  // namespace

Recorder::Recorder(std::unique_ptr<Encoder> encoder)
    : worker_(
          std::async(std::launch::async, [this, owned = std::move(encoder)] { feed(*owned); })) {}

Recorder::~Recorder() {
  close();
  worker_.wait();
}

void Recorder::feed(Encoder& encoder) {
  system::lower_thread_priority();
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    if (queue_.empty()) break;
    const Image frame = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    changed_.notify_all();
    encoder.add(frame);
  }
  encoder.finish();
}

bool Recorder::has_room() const {
  const std::lock_guard lock(mutex_);
  return queue_.size() < longest_queue;
}

void Recorder::add(Image frame) {
  std::unique_lock lock(mutex_);
  while (!is_done() && queue_.size() >= longest_queue) changed_.wait_for(lock, 50ms);
  if (is_done()) worker_.get();
  queue_.push_back(std::move(frame));
  ++frames_;
  changed_.notify_all();
}

void Recorder::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool Recorder::is_done() const { return worker_.wait_for(0s) == std::future_status::ready; }

void Recorder::finish() {
  close();
  worker_.get();
}

}  // namespace wakelab
