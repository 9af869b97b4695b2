#include "engine/base/ranks.hpp"

#include <numeric>
#include <stdexcept>

namespace wakelab {

Ranks& Ranks::alone() {
  static Ranks only;
  return only;
}

void Ranks::do_together(const Order& order, const std::function<void()>& work) {
  if (leads()) announce(order);
  is_together_ = true;
  try {
    work();
  } catch (const std::exception& error) {
    agree_on_failure(error);
    is_together_ = false;
    throw;
  }
  is_together_ = false;
}

bool Ranks::any(bool fact) {
  uint64_t ranks = fact ? 1 : 0;
  add_up({&ranks, 1});
  return ranks > 0;
}

std::vector<uint64_t> Ranks::sizes_of(size_t own) {
  std::vector<uint64_t> sizes(count());
  sizes[rank()] = own;
  add_up(sizes);
  std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
  return sizes;
}

std::function<void()> Ranks::send(std::span<const std::byte> /*bytes*/, int /*to*/) {
  throw std::logic_error("there is no other rank");
}

std::function<void()> Ranks::receive(std::span<std::byte> /*bytes*/, int /*from*/) {
  throw std::logic_error("there is no other rank");
}

}  // namespace wakelab
