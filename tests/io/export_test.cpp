#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/io/csv.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Export : public testing::Test {
 protected:
  /// Debian's Python, which has Debian's modules.
  [[nodiscard]] Outcome python(const std::string& code) const {
    return folder.run({"sh", "-c", R"(/usr/bin/python3 -c "$0")", code});
  }
  TemporaryFolder folder;
};

TEST_F(Export, vtk_s_own_reader_finds_every_level) {
  if (python("import vtkmodules.vtkIOXML").status != 0)
    GTEST_SKIP() << "python3-vtk9 is not installed";
  for (const char* size : {"[2, 1]", "[2, 1, 1]"}) {
    folder.write("a.toml", std::string("domain.size = ") + size + R"(
        domain.cells = 20
        domain.refine = 1
        domain.surroundings = 2
        initial.velocity = ["1 + 0.1*y", 0]
        body = [{ shape = "sphere", diameter = 0.2, at = [1, 0.5] }])");
    const Outcome run =
        folder.wakelab({"run", "a.toml", "--steps", "0", "--json", "--vtk", "R&D.vthb"});
    const Outcome read = python(R"(
import json
from vtkmodules.vtkIOXML import vtkXMLUniformGridAMRReader
reader = vtkXMLUniformGridAMRReader()
reader.SetFileName("R&D.vthb")
reader.SetMaximumLevelsToReadByDefault(0)
reader.Update()
levels = reader.GetOutput()
levels.Audit()
found = []
for level in reversed(range(levels.GetNumberOfLevels())):
    block = levels.GetDataSet(level, 0)
    y = block.GetBounds()[2] + block.GetSpacing()[1] / 2
    speed = block.GetCellData().GetArray("velocity").GetTuple(0)[0]
    is_covered = block.GetCellData().GetArray("vtkGhostType").GetRange()[1] > 0
    found.append([block.GetSpacing()[0], block.GetNumberOfCells(), speed - 0.1 * y, is_covered])
print(json.dumps(found)))");
    EXPECT_EQ(read.err, "");
    const json found = json::parse(read.out);
    const json levels = json::parse(run.out)["levels"];
    ASSERT_EQ(found.size(), levels.size());
    ASSERT_GT(found.size(), 2);
    for (size_t n = 0; n < found.size(); ++n) {
      EXPECT_NEAR(found[n][0].get<double>(), levels[n]["spacing"].get<double>(), 1e-12);
      EXPECT_EQ(found[n][1], levels[n]["cells"]);
      EXPECT_NEAR(found[n][2].get<double>(), 1, 1e-5);
      EXPECT_EQ(found[n][3], n > 0) << "a coarse cell is hidden where there are finer ones";
    }
  }
}

TEST_F(Export, vtk_s_own_reader_finds_the_temperature_in_degrees) {
  if (python("import vtkmodules.vtkIOXML").status != 0)
    GTEST_SKIP() << "python3-vtk9 is not installed";
  folder.write("a.toml", R"(domain = { size = [2, 1], cells = 10 }
      heat.temperature = 15
      initial.temperature = "30 + 4*y")");
  ASSERT_EQ(folder.wakelab({"run", "a.toml", "--steps", "0", "--vtk", "a.vti"}).status, 0);
  const Outcome read = python(R"(
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
reader = vtkXMLImageDataReader()
reader.SetFileName("a.vti")
reader.Update()
print("%.3f %.3f" % reader.GetOutput().GetPointData().GetArray("temperature").GetRange()))");
  EXPECT_EQ(read.out, "30.200 33.800\n") << read.err;
}

TEST_F(Export, vtk_s_own_reader_finds_si_values_in_each_file_of_a_series) {
  if (python("import vtkmodules.vtkIOXML").status != 0)
    GTEST_SKIP() << "python3-vtk9 is not installed";
  folder.write("a.toml", R"(domain = { size = [2, 1, 0.5], cells = 10 }
      fluid.density = 1000
      initial = { velocity = ["y", "0.1*z", "0.2*x"], pressure = "30*x" }
      body = [{ shape = "box", size = [0.2, 0.2], at = [1.5, 0.5] }])");
  ASSERT_EQ(
      folder.wakelab({"run", "a.toml", "--time", "0.1", "--vtk", "R&D.pvd", "--vtk-every", "0.05"})
          .status,
      0);
  const Outcome outcome = python(R"(
import json, xml.etree.ElementTree as xml
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
found = []
for entry in xml.parse("R&D.pvd").iter("DataSet"):
    reader = vtkXMLImageDataReader()
    reader.SetFileName(entry.get("file"))
    reader.Update()
    image = reader.GetOutput()
    at = lambda name, *point: image.GetPointData().GetArray(name).GetTuple(image.FindPoint(point))
    found.append([float(entry.get("timestep")), *at("velocity", .35, .65, .15), *at("pressure", .35, .65, .15),
                  *at("solid", .35, .65, .15), *at("solid", 1.45, .55, .15)])
print(json.dumps(found)))");
  const auto found = json::parse(outcome.out).get<std::vector<std::vector<double>>>();
  ASSERT_EQ(found.size(), 3) << outcome.err;
  EXPECT_THAT(found[0], testing::Pointwise(testing::DoubleNear(1e-3),
                                           {0.0, 0.65, 0.015, 0.07, 10.5, 0.0, 1.0}));
  EXPECT_NEAR(found[2][0], 0.1, 1e-9);
}

TEST(Csv, names_stay_text) {
  EXPECT_EQ(csv_field("wing.cd"), "wing.cd");
  EXPECT_EQ(csv_field("=A1.cd"), "'=A1.cd");
  EXPECT_EQ(csv_field("a, \"b\""), "\"a, \"\"b\"\"\"");
}

TEST_F(Export, pandas_reads_the_csv_and_odd_names_stay_text) {
  if (python("import pandas").status != 0) GTEST_SKIP() << "python3-pandas is not installed";
  ASSERT_EQ(folder
                .wakelab({"run", "--set", "domain.cells=16", "--steps", "9", "--csv", "a.csv",
                          "--set", R"(body=[{name='=A1'}, {name='é, "b"', at=[1, 0.4]}])"})
                .status,
            0);
  EXPECT_EQ(python(R"(
import pandas
table = pandas.read_csv("a.csv")
print(len(table), [c for c in table if c.endswith(".cd")] == ["'=A1.cd", '\u00e9, "b".cd'], table.dtypes.map(lambda t: t.kind in "if").all()))")
                .out,
            "9 True True\n");
}

TEST_F(Export, a_save_that_fails_leaves_the_old_file_whole_and_nothing_else) {
  for (const auto& [option, name] : {std::pair("--save", "a.h5"),
                                     {"--save", "a.toml"},
                                     {"--vtk", "a.vti"},
                                     {"--csv", "a.csv"}}) {
    const TemporaryFolder own;
    own.write(name, "precious");
    // No file may pass 512 bytes.
    const Outcome outcome =
        own.run({"sh", "-c", R"(trap "" XFSZ; ulimit -f 1; exec "$@")", "sh", wakelab_program(),
                 "run", "--backend", "cpu", "--set", "domain.cells=16", "--set",
                 "title=" + std::string(600, 'a'), "--steps", "99", "--overwrite", option, name});
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, HasSubstr(std::string("cannot write ") + name));
    EXPECT_EQ(own.read(name), "precious");
    EXPECT_EQ(entries_in(own.path()), 1);
  }
}

}  // namespace
}  // namespace wakelab
