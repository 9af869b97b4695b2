// The processes that share one flow. Rank 0 leads: it alone sees the flow and writes the files, and
// the others wait for its orders. Every function here but `send` and `receive` needs them all.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <span>
#include <vector>

namespace wakelab {

/// Some items as the numbers that `add_up` takes.
template <class T>
std::span<uint64_t> words_of(std::vector<T>& items) {
  static_assert(sizeof(T) % sizeof(uint64_t) == 0);
  return {reinterpret_cast<uint64_t*>(items.data()), items.size() * sizeof(T) / sizeof(uint64_t)};
}

inline void add_words(std::span<uint64_t> sums, std::span<const uint64_t> more) {
  for (size_t n = 0; n < sums.size(); ++n) sums[n] += more[n];
}

/// As it is, a process that has no others.
class Ranks {
 public:
  /// The bytes of what all the ranks are to do next.
  using Order = std::array<std::byte, 128>;

  struct Place {
    int rank = 0;
    int count = 1;
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;
  static Ranks& alone();

  [[nodiscard]] int rank() const { return in_all_.rank; }
  [[nodiscard]] int count() const { return in_all_.count; }
  [[nodiscard]] bool leads() const { return rank() == 0; }
  [[nodiscard]] const Place& on_this_machine() const { return on_this_machine_; }

  /// Does the work on every rank. The leader sends the order first, unless this is part of other
  /// such work, and the others answer that by getting here themselves. If the work throws alike on
  /// them all, it throws. Otherwise the processes end, with one message.
  template <class Plain>
  void together(const Plain& order, const std::function<void()>& work) {
    static_assert(std::is_trivially_copyable_v<Plain> && sizeof(Plain) <= sizeof(Order));
    if (count() == 1 || is_together_) return work();
    Order bytes{};
    std::memcpy(bytes.data(), &order, sizeof(Plain));
    do_together(bytes, work);
  }
  /// On a rank that follows.
  virtual Order await_order() { return {}; }

  /// From the leader.
  virtual void broadcast(std::span<std::byte> /*bytes*/) {}
  /// Each number becomes the sum over the ranks, which wraps around.
  virtual void add_up(std::span<uint64_t> /*numbers*/) {}
  [[nodiscard]] bool any(bool fact);

  /// The leader gets every rank's items, in the order of the ranks.
  template <class T>
  [[nodiscard]] std::vector<T> gather(std::vector<T> items) {
    if (count() == 1) return items;
    const std::vector<uint64_t> sizes = sizes_of(items.size());
    std::vector<std::function<void()>> waits;
    if (leads()) items.resize(sizes.back());
    for (int other = 1; leads() && other < count(); ++other) {
      const std::span own(items.data() + sizes[other - 1], items.data() + sizes[other]);
      waits.push_back(receive(std::as_writable_bytes(own), other));
    }
    if (!leads()) waits.push_back(send(std::as_bytes(std::span(items)), 0));
    for (const auto& wait : waits) wait();
    return items;
  }

  /// The same for every rank.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(std::vector<T> items) {
    if (count() == 1) return items;
    const uint64_t size = sizes_of(items.size()).back();
    items = gather(std::move(items));
    items.resize(size);
    broadcast(std::as_writable_bytes(std::span(items)));
    return items;
  }

  /// These two start a message, and give what waits for its end. The messages from one rank to
  /// another arrive in order.
  virtual std::function<void()> send(std::span<const std::byte> bytes, int to);
  virtual std::function<void()> receive(std::span<std::byte> bytes, int from);
  /// Whether those bytes may be in the memory of an NVIDIA GPU.
  [[nodiscard]] virtual bool takes_cuda_memory() const { return false; }

 protected:
  Place in_all_;
  Place on_this_machine_;

 private:
  void do_together(const Order& order, const std::function<void()>& work);
  /// Those of each rank and the ranks before it, together.
  std::vector<uint64_t> sizes_of(size_t own);

  virtual void announce(const Order& /*order*/) {}
  /// Returns only if every rank has failed with the same message.
  virtual void agree_on_failure(const std::exception& /*error*/) {}

  bool is_together_ = false;
};

}  // namespace wakelab
