// What the commands and the plots say of heat and of free bodies.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/instruments/report.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

/// So heavy that it swings as in a vacuum, once a second.
const std::string hot_bob = R"(domain = { size = [1, 1], cells = 24 }
    fluid.viscosity = 0.02
    reference.speed = 1
    heat = {}
    sides = { left = "wall", right = "wall", top = "wall", bottom = { kind = "wall", temperature = 20 } }
    [[body]]
    name = "bob"
    at = [0.5, 0.5]
    diameter = 0.3
    temperature = 30
    free = { along = ["y"], density = 10000, stiffness = [0, 27906], offset = [0, 0.05] })";

/// The cells of the last row, by their columns' names.
std::map<std::string, std::string> last_row_of(const std::string& csv) {
  std::istringstream names(csv.substr(0, csv.find('\n')));
  std::string row = csv.substr(csv.rfind('\n', csv.size() - 2) + 1);
  for (size_t at = row.find('"'); at != std::string::npos; at = row.find('"'))
    row.erase(at, row.find('"', at + 1) + 1 - at);
  std::istringstream cells(row);
  std::map<std::string, std::string> found;
  for (std::string name; std::getline(names, name, ',');) std::getline(cells, found[name], ',');
  return found;
}

TEST(Responses, the_summary_the_series_and_a_sweep_agree) {
  const TemporaryFolder folder;
  folder.write("a.toml", hot_bob);
  const auto bob = nlohmann::json::parse(
      folder.wakelab({"run", "a.toml", "--time", "4", "--json", "--csv", "a.csv"})
          .out)["bodies"]["bob"];
  EXPECT_NEAR(bob["y"]["max"], 0.55, 1e-3);
  EXPECT_NEAR(bob["vy"]["min"], -0.05 * 2 * 3.1416, 5e-3);
  EXPECT_GT(bob["heat"]["min"], 0);
  EXPECT_LT(bob["power"]["mean"], 0);
  auto series = last_row_of(folder.read("a.csv"));
  for (const std::string key : {"y", "heat", "nusselt"})
    EXPECT_NEAR(std::stod(series["bob." + key]) / bob[key]["last"].get<double>(), 1, 1e-3) << key;

  const Outcome swept =
      folder.wakelab({"sweep", "a.toml", "--vary", "heat.prandtl=0.71", "--csv", "b.csv"});
  ASSERT_EQ(swept.status, 0) << swept.err;
  auto point = last_row_of(folder.read("b.csv"));
  EXPECT_NEAR(std::stod(point["amplitude"]), 0.05, 1e-3);
  const auto settled = nlohmann::json::parse(folder.wakelab({"run", "a.toml", "--json"}).out);
  EXPECT_NEAR(
      std::stod(point["nusselt"]) / settled["bodies"]["bob"]["nusselt"]["mean"].get<double>(), 1,
      0.01);
}

TEST(Responses, each_can_be_plotted) {
  Simulation flow(parse_scene(hot_bob, "bob"), test_device());
  flow.advance_towards(0.5);
  const auto curves = [&](const char* source, Plotted quantity) {
    View view;
    view.plot = source;
    view.quantity = quantity;
    const Report report = report_on(flow, view);
    EXPECT_EQ(report.group.key, quantity);
    return report.curves();
  };
  const auto last = [&](const char* source, Plotted quantity) {
    return curves(source, quantity).back().signal.values.back();
  };
  EXPECT_NEAR(last("bob", Plotted::position), 0.45, 1e-3);
  EXPECT_EQ(curves("bob", Plotted::position).size(), 1);
  EXPECT_NEAR(last("bob", Plotted::velocity), 0, 0.02);
  EXPECT_GT(last("bob", Plotted::heat), 0);
  EXPECT_LE(last("bottom", Plotted::heat), 0);
}

}  // namespace
}  // namespace wakelab
