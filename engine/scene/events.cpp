#include "engine/scene/events.hpp"

#include <algorithm>
#include <numeric>

namespace wakelab {

Events::Events(std::vector<Event> events) {
  Data data{std::move(events), {}, {}};
  data.order.resize(data.events.size());
  std::iota(data.order.begin(), data.order.end(), 0);
  // A time that is not a number is refused later, and must not upset the sorting before that.
  std::ranges::stable_sort(data.order, {},
                           [&](size_t n) { return std::fmax(data.events[n].time, 0); });
  for (const size_t n : data.order)
    data.ends.push_back(std::max(data.ends.empty() ? 0 : data.ends.back(), data.events[n].end()));
  data_ = std::make_shared<Data>(std::move(data));
}

std::vector<size_t> Events::during(double from, double to) const {
  const auto& [events, order, ends] = *data_;
  std::vector<size_t> found;
  for (size_t n = std::ranges::upper_bound(ends, from) - ends.begin();
       from < to && n < order.size() && events[order[n]].time <= to; ++n) {
    if (events[order[n]].end() > from) found.push_back(order[n]);
  }
  return found;
}

}  // namespace wakelab
