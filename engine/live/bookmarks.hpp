#pragma once

#include <map>

#include "engine/base/system.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// The flow as it was before each step of a lesson, in the host's memory, to page back to.
class Bookmarks {
 public:
  /// Unless that would take over a quarter of the free memory.
  void keep(int page, Run& run) {
    states_.erase(states_.lower_bound(page), states_.end());
    const uint64_t bytes = run.flow().cell_count() * run.scene().scheme().bytes_per_cell();
    if (bytes < system::available_memory() / 4)
      states_[page] = std::make_shared<RunState>(run.state_with_pictures(Keep::on_host));
  }

  /// Null if none was kept there.
  std::shared_ptr<const RunState> take(int page) {
    auto node = states_.extract(page);
    return node ? std::move(node.mapped()) : nullptr;
  }

 private:
  std::map<int, std::shared_ptr<const RunState>> states_;
};

}  // namespace wakelab
