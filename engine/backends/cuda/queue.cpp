#include "engine/backends/cuda/queue.hpp"

namespace wakelab::cuda {

Stream::Stream(int device)
    : context_(device), stream_(context_.own("start", api().destroy_stream, [](Object* stream) {
        return api().create_stream(stream, non_blocking_stream);
      })) {}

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

void Stream::start_read(std::span<std::byte> bytes, gpu::Handle from) {
  copy(bytes.data(), from, bytes.size());
}

void Stream::finish() {
  context_.select();
  check(api().wait_for_stream(get()), "run a kernel");
}

void Stream::launch(const gpu::Kernel& kernel, int64_t blocks, const void** arguments) {
  const EarlyStart early;
  const LaunchShape shape{{static_cast<unsigned>(blocks), 1, 1},
                          {static_cast<unsigned>(kernel.threads), 1, 1},
                          static_cast<unsigned>(kernel.shared_bytes),
                          get(),
                          &early,
                          kernel.starts_early ? 1U : 0U};
  check(api().launch(&shape, kernel.handle.get(), arguments, nullptr), "launch a kernel");
}

void Stream::launch_each(std::span<const gpu::Launch> launches) {
  std::vector<const void*> arguments;
  for (const gpu::Launch& one : launches) {
    arguments.resize(one.argument_count());
    for (size_t n = 0; n < arguments.size(); ++n) arguments[n] = one.argument(n).data();
    launch(one.kernel(), one.blocks(), arguments.data());
  }
}

std::shared_ptr<void> Stream::graph_of(std::span<const gpu::Launch> launches) {
  const auto captured = context_.own("make a graph", api().destroy_graph, [&](Object* graph) {
    check(api().begin_capture(get(), thread_local_capture), "make a graph");
    launch_each(launches);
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
  std::string key;
  for (const gpu::Launch& one : launches) key += one.bytes();
  if (lists_.size() > max_lists) lists_.clear();
  List& list = lists_[key];
  if (!list.graph && ++list.starts > patience) list.graph = graph_of(launches);
  if (!list.graph) return launch_each(launches);
  check(api().launch_graph(list.graph.get(), get()), "launch a graph");
}

}  // namespace wakelab::cuda
