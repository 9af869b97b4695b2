#include "engine/run/follower.hpp"

#include <bit>
#include <deque>

namespace wakelab {
namespace {

/// Each answer is the call that the leader made, which gets to `Ranks::together`.
struct Follower {
  void operator()(const order::Start& order) {
    kept.clear();
    run = nullptr;
    ranks.together(order, [&] { run = start(order); });
  }
  void operator()(order::Finish order) {
    is_done = true;
    ranks.together(order, [] {});
  }
  void operator()(order::PlayEvents /*order*/) const { run->play_events(); }
  void operator()(order::Advance order) const { run->simulation().advance(order.steps); }
  void operator()(order::CheckHealth /*order*/) const { run->simulation().check_health(); }
  void operator()(order::TimeExchange /*order*/) const { run->simulation().time_exchange(); }

  void operator()(order::KeepState order) {
    if (order.keep == Keep::on_device && kept.size() == 2) kept.pop_front();
    RunState state = run->state(order.keep);
    if (order.keep == Keep::on_device) kept.push_back(std::move(state));
  }
  void operator()(order::Restore order) {
    run->restore(kept.front().flow.control.clock.step == order.step ? kept.front() : kept.back());
  }

  void operator()(const order::ReadStates& order) const {
    std::ignore = run->flow().states(order.block, order.box);
  }
  void operator()(const order::ReadRows& order) const {
    std::ignore = run->flow().stored_rows(order.block, order.box);
  }
  void operator()(const order::Sample& order) const {
    std::ignore = run->flow().sample(order.first, order.stride, order.size, {}, order.scalar);
  }

  Ranks& ranks;
  const std::function<std::unique_ptr<Run>(const order::Start&)>& start;
  std::unique_ptr<Run> run = {};
  std::deque<RunState> kept = {};
  bool is_done = false;
};

}  // namespace

void follow_orders(Ranks& ranks,
                   const std::function<std::unique_ptr<Run>(const order::Start&)>& start) {
  for (Follower follower{ranks, start}; !follower.is_done;) {
    std::array<std::byte, sizeof(order::Any)> bytes{};
    std::copy_n(ranks.await_order().begin(), bytes.size(), bytes.begin());
    try {
      std::visit(follower, std::bit_cast<order::Any>(bytes));
    } catch (const std::exception&) {
      continue;  // the leader has failed in the same way, and says so
    }
  }
}

}  // namespace wakelab
