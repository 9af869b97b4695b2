#pragma once

#include "app/render/plot.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/workspace.hpp"

namespace wakelab {

PlotInks panel_inks();

/// In the rest of the strip, to the right of a column of text.
void plot_beside(std::span<const Chart> charts, std::span<const Budget> budgets);

/// The strip under the flow: an instrument's reading, or forces, a probe's values or the energy
/// against time, with their means and their spectrum.
class PlotPanel {
 public:
  void draw(Workspace& workspace, Controls& controls);

  [[nodiscard]] const std::vector<Curve>& curves() const { return curves_; }

 private:
  void choose(Workspace& workspace, Controls& controls, const Report& report);
  void prepare(const Report& report);

  double faintest_ = 0;  // swing that may fill the spectrum
  std::shared_ptr<const Report> prepared_;
  std::vector<Curve> curves_;
  std::vector<Curve> spectra_;
  std::vector<std::string> means_;
};

}  // namespace wakelab
