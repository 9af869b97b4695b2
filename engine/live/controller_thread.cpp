#include "engine/live/controller_thread.hpp"

namespace wakelab {

ControllerThread::ControllerThread(const command::Open& first, const Device& device, bool paused,
                                   Host host, bool has_thread)
    : controller_(first, device, paused, has_thread ? on_threads() : run_at_once, std::move(host)) {
  if (has_thread) thread_ = std::thread([this] { run(); });
}

ControllerThread::~ControllerThread() {
  post([&] { is_quitting_ = true; });
  if (thread_.joinable()) thread_.join();
}

void ControllerThread::run() {
  // The workers that this thread starts inherit this, so a slow machine slows only the flow.
  system::lower_thread_priority();
  for (;;) {
    const double rest = take_turn();
    std::unique_lock lock(mutex_);
    if (rest > 0)
      changed_.wait_for(lock, std::chrono::duration<double>(rest), [&] { return has_news_; });
    if (is_quitting_) return;
  }
}

double ControllerThread::take_turn() {
  std::unique_lock lock(mutex_);
  has_news_ = is_quitting_;
  for (command::Any& command : std::exchange(commands_, {})) controller_.submit(std::move(command));
  lock.unlock();
  const double rest = controller_.tick(clock_.seconds());

  const std::lock_guard filling(filling_);
  lock.lock();
  const std::optional<FrameRequest> request = request_;
  lock.unlock();
  std::optional<FrameReply> reply = request ? controller_.draw(*request) : std::nullopt;
  Status status = controller_.status();

  lock.lock();
  if (reply) request_.reset();
  if (reply) reply_ = std::move(reply);
  if (auto notice = controller_.take_notice()) notice_ = std::move(notice);
  if (status.commands != status_.commands) changed_.notify_all();
  status_ = std::move(status);
  return rest;
}

void ControllerThread::post(const std::function<void()>& change) {
  const std::lock_guard lock(mutex_);
  change();
  has_news_ = true;
  changed_.notify_all();
}

int64_t ControllerThread::submit(command::Any command) {
  int64_t number = 0;
  post([&] {
    commands_.push_back(std::move(command));
    number = ++submitted_;
  });
  return number;
}

void ControllerThread::wait_for(int64_t commands) {
  while (!thread_.joinable() && status().commands < commands) take_turn();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return status_.commands >= commands; });
}

Status ControllerThread::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

std::optional<Notice> ControllerThread::take_notice() {
  const std::lock_guard lock(mutex_);
  return std::exchange(notice_, std::nullopt);
}

void ControllerThread::request_frame(const FrameRequest& request) {
  post([&] { request_ = request; });
}

void ControllerThread::change_view(const SliceView& view) {
  post([&] {
    if (request_) request_->view = view;
  });
}

std::optional<FrameReply> ControllerThread::take_frame() {
  const std::lock_guard lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

std::optional<FrameReply> ControllerThread::withdraw_frame() {
  const std::lock_guard filling(filling_);
  const std::lock_guard lock(mutex_);
  request_.reset();
  return std::exchange(reply_, std::nullopt);
}

}  // namespace wakelab
