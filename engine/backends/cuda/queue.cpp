#include "engine/backends/cuda/queue.hpp"
#include <utility>

namespace wakelab::cuda {
namespace {

void launch_on(Object stream, const gpu::Kernel& kernel, int64_t blocks, const void** arguments,
               bool starts_early) {
  const EarlyStart early;
  const LaunchShape shape{{static_cast<unsigned>(blocks), 1, 1},
                          {static_cast<unsigned>(kernel.threads), 1, 1},
                          static_cast<unsigned>(kernel.shared_bytes),
                          stream,
                          &early,
                          starts_early ? 1U : 0U};
  check(api().launch(&shape, kernel.handle.get(), arguments, nullptr), "launch a kernel");
}

void launch_on(Object stream, const gpu::Launch& launch, bool may_start_early) {
  std::vector<const void*> arguments(launch.argument_count());
  for (size_t n = 0; n < arguments.size(); ++n) arguments[n] = launch.argument(n).data();
  launch_on(stream, launch.kernel(), launch.blocks(), arguments.data(),
            may_start_early && launch.kernel().starts_early);
}

/// While the first stream is captured. The others branch off from it, and join it again.
void launch_in_lanes(std::span<const gpu::Launch> launches, std::span<const Object> streams,
                     Object event) {
  std::vector<bool> has_waited(streams.size());  // since its last launch
  const auto follow = [&](size_t lane, size_t leader) {
    if (lane == leader) return;
    check(api().record_event(event, streams[leader]), "make a graph");
    check(api().wait_for_event(streams[lane], event, 0), "make a graph");
    has_waited[lane] = true;
  };
  for (size_t lane = 0; lane < streams.size(); ++lane) follow(lane, 0);
  for (const gpu::Launch& one : launches) {
    const size_t own = one.lanes.own;
    const auto is_shared = [&](size_t lane) {
      return one.lanes.other == gpu::QueueLanes::all || std::cmp_equal(lane, one.lanes.other);
    };
    for (size_t lane = 0; lane < streams.size(); ++lane) follow(own, is_shared(lane) ? lane : own);
    launch_on(streams[own], one, !has_waited[own]);
    has_waited[own] = false;
    for (size_t lane = 0; lane < streams.size(); ++lane) follow(is_shared(lane) ? lane : own, own);
  }
  for (size_t lane = 0; lane < streams.size(); ++lane) follow(0, lane);
}

}  // namespace

Stream::Stream(int device) : device_(device), context_(device), stream_(new_stream()) {}

std::shared_ptr<void> Stream::new_stream() const {
  return context_.own("start", api().destroy_stream, [](Object* stream) {
    return api().create_stream(stream, non_blocking_stream);
  });
}

Stream::~Stream() { api().wait_for_stream(get()); }

std::shared_ptr<void> Stream::allocate(size_t bytes) {
  return context_.own("allocate GPU memory", api().free,
                      [&](Object* memory) { return api().allocate(memory, bytes); });
}

std::shared_ptr<void> Stream::allocate_pinned(size_t bytes) {
  return context_.own("allocate pinned memory", api().free_pinned,
                      [&](void** memory) { return api().allocate_pinned(memory, bytes); });
}

void Stream::clear(gpu::Handle buffer, size_t bytes) {
  context_.select();
  check(api().fill(buffer, 0, bytes, get()), "clear memory");
}

void Stream::copy(gpu::Handle to, gpu::Handle from, size_t bytes) {
  context_.select();
  if (bytes > 0) check(api().copy(to, from, bytes, get()), "copy");
}

void Stream::start_write(gpu::Handle to, size_t offset, std::span<const std::byte> bytes) {
  copy(static_cast<std::byte*>(to) + offset, const_cast<std::byte*>(bytes.data()), bytes.size());
}

void Stream::start_read(std::span<std::byte> bytes, gpu::Handle from, size_t offset) {
  copy(bytes.data(), static_cast<std::byte*>(from) + offset, bytes.size());
}

void Stream::start_copy(const Stretch& to, const Stretch& from) {
  copy(to.bytes().data(), from.bytes().data(), to.size);
}

std::unique_ptr<gpu::Queue> Stream::make_neighbour() const {
  context_.reach_the_others();
  return std::make_unique<Stream>(device_);
}

std::shared_ptr<void> Stream::new_event() const {
  return context_.own("make an event", api().destroy_event,
                      [](Object* made) { return api().create_event(made, untimed_event); });
}

std::function<void()> Stream::mark() {
  const std::shared_ptr<void> event = new_event();
  check(api().record_event(event.get(), get()), "make an event");
  return [event] { check(api().await_event(event.get()), "run a kernel"); };
}

void Stream::finish() {
  context_.select();
  check(api().wait_for_stream(get()), "run a kernel");
}

void Stream::launch(const gpu::Kernel& kernel, int64_t blocks, const void** arguments) {
  launch_on(get(), kernel, blocks, arguments, false);
}

void Stream::launch_each(std::span<const gpu::Launch> launches) {
  for (const gpu::Launch& one : launches) launch_on(get(), one, true);
}

std::shared_ptr<void> Stream::graph_of(std::span<const gpu::Launch> launches) {
  std::vector<std::shared_ptr<void>> branches;
  std::vector<Object> streams{get()};
  for (const gpu::Launch& one : launches) {
    while (std::ssize(streams) <= std::max(one.lanes.own, one.lanes.other))
      streams.push_back(branches.emplace_back(new_stream()).get());
  }
  const auto event = new_event();
  const auto captured = context_.own("make a graph", api().destroy_graph, [&](Object* graph) {
    check(api().begin_capture(get(), thread_local_capture), "make a graph");
    launch_in_lanes(launches, streams, event.get());
    return api().end_capture(get(), graph);
  });
  return context_.own("make a graph", api().destroy_instance,
                      [&](Object* graph) { return api().instantiate(graph, captured.get(), 0); });
}

void Stream::start(std::span<const gpu::Launch> launches) {
  // Making a graph costs about as much as starting its launches this often.
  constexpr int patience = 4;
  constexpr size_t max_lists = 128;
  context_.select();
  if (launches.size() < 3) return launch_each(launches);
  key_.clear();
  for (const gpu::Launch& one : launches) key_ += one.bytes();
  if (lists_.size() > max_lists) lists_.clear();
  List& list = lists_[key_];
  if (!list.graph && ++list.starts > patience) list.graph = graph_of(launches);
  if (!list.graph) return launch_each(launches);
  check(api().launch_graph(list.graph.get(), get()), "launch a graph");
}

}  // namespace wakelab::cuda
