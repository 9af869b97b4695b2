#include "engine/simulation/flow_view.hpp"

#include "engine/analysis/settling.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab {

int64_t FlowView::brief_batch() const {
  const int64_t steps = std::clamp<int64_t>(50'000'000 / grid().cells().count(), 1, 1024);
  const int pass = build_report().variant.steps;
  return device().is_gpu ? steps * control_interval : ceil_div(steps, pass) * pass;
}

double FlowView::whole_periods_since(double start) const {
  const std::optional<double> period = period_of(monitors_, start, reference());
  return period ? time() - std::floor((time() - start) / *period) * *period : start;
}

std::vector<PointValue> FlowView::read(const CellBox& box) const {
  const std::vector<CellState> states = solver_->read(box);
  std::vector<PointValue> values(states.size());
  const AmbientPressure ambient = ambient_pressure();
  box.for_each([&](const Cell& cell) {
    if (boundary_->is_solid(cell)) return;
    PointValue& value = values[box.index(cell)] =
        value_of(states[box.index(cell)], units(), velocity_lead());
    value.pressure += ambient.at(grid().position(cell));
  });
  return values;
}

PointValue FlowView::value_at(const Vec3& position) const {
  PointValue sum;
  for (const auto& [cell, weight] : probe_weights(position, grid(), *boundary_, obstacles()))
    sum.add(weight, read({cell, cell + 1})[0]);
  return sum;
}

bool FlowView::sample(const Cell& first, int stride, const Cell& size,
                      const DisplayTarget& target) const {
  const AmbientPressure ambient = ambient_pressure();
  return solver_->draw(
      {as_vector(first), stride, as_vector(size), {}, as_vector(size), 0,
       static_cast<float>(units().speed()),
       static_cast<float>(units().pressure()), as_vector(glm::vec3(-velocity_lead())),
       static_cast<float>(ambient.at(grid().position(first)) - ambient.level),
       as_vector(glm::vec3(ambient.gradient * (stride * grid().spacing)))},
      target);
}

}  // namespace wakelab
