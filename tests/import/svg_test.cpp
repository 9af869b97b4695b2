#include "engine/import/svg.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "engine/import/image.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"

namespace wakelab {
namespace {

Bitmap drawn(const std::string& inside) {
  return svg::bitmap_of(svg::paints_of(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-50 -50 100 100'>" + inside + "</svg>"));
}

/// Of the box around the drawing.
double filled_share(const std::string& inside) {
  const Bitmap bitmap = drawn(inside);
  double area = 0;
  for (const Path& loop : trace_image(bitmap, {})) area += signed_area(loop);
  return area / bitmap.size.x / bitmap.size.y;
}

TEST(Svg, shapes_curves_arcs_holes_and_transforms_fill_what_they_should) {
  constexpr double disc = std::numbers::pi / 4;
  const std::vector<std::pair<std::string, double>> drawings{
      {"<circle r='15'/>", disc},
      {"<rect x='-50' y='-50' width='100' height='100' style='fill: light-dark(#ffffff, "
       "#121212)'/><circle r='15'/>",
       disc},
      {"<rect x='-50' y='-50' width='100' height='100' fill='#eaeaf2'/><circle r='15'/>", disc},
      {"<g color='hsl(0, 0%, 100%)'><rect width='40' height='40' fill='currentColor'/></g><circle "
       "r='15'/>",
       disc},
      {"<rect width='40' height='40' fill='#0000' stroke='rgba(0, 0, 0, 0)'/><circle r='15'/>",
       disc},
      {"<mask id='m'><circle r='15' fill='white'/></mask><rect x='-30' y='-30' width='60' "
       "height='60' mask='url(#m)'/>",
       disc},
      {"<clipPath id='c' clipPathUnits='objectBoundingBox'><circle cx='.5' cy='.5' "
       "r='.5'/></clipPath><rect width='40' height='20' clip-path='url(#c)'/>",
       disc},
      {"<symbol id='s' viewBox='0 0 1 1'><rect width='1' height='1'/></symbol><use href='#s' "
       "width='20' height='20'/><use href='#s' x='30' width='10' height='10'/>",
       0.625},
      {"<path d='M0 0H40' stroke='black' stroke-width='4' stroke-dasharray='10 20'/>", 0.5},
      {"<circle r='1' transform='scale(19)' fill='none' stroke='black' stroke-width='2' "
       "vector-effect='non-scaling-stroke'/>",
       disc * 0.19},
      {"<rect width='30' height='10'/><rect width='30' height='10' style='transform: "
       "rotate(90deg); transform-origin: 15px 5px'/>",
       5.0 / 9},
      {"<rect width='20' height='5' fill='yellow'/>", 1},
      {"<path d='M-10 0a10 5 0 1020 0A10,5,0,1,0-10,0z'/>", disc},
      {"<path d='M0 0H10A10 10 0 1 1 0-10Z'/>", 0.75 * disc},
      {"<path d='M0 0Q10 20 20 0z'/>", 2.0 / 3},
      {"<path d='m0 0q5 10 10 0t10 0z'/>", 1.0 / 3},
      {"<path d='M0 0c0 8 10 8 10 0s10-8 10 0z'/>", 0.4},
      {"<path fill-rule='evenodd' d='M0 0h20v20H0zM5 5h10v10H5z'/>", 0.75},
      {"<path d='M0 0h20v20H0zm5 5v10h10V5z'/>", 0.75},
      {"<path d='M0 0h20v20H0zM5 5h10v10H5z'/>", 1},
      {"<rect x='-50' y='-50' width='100%' height='100%' fill='#FFF'/><circle r='20'/><circle "
       "r='10' style='fill: white'/>",
       0.75 * disc},
      {"<g transform='translate(3) scale(2, 1)'><rect width='9' height='9' transform='rotate(45 2 "
       "2)'/></g>",
       0.5},
      {"<style>.pen { fill: none; stroke: red; stroke-width: 4 }</style><circle class='pen' "
       "r='18'/>",
       disc * (1 - 0.64)},
      {"<defs><polygon id='t' points='0,0 9,0 0,9'/></defs><use href='#t'/><use xlink:href='#t' "
       "x='9'/>",
       0.5},
      {"<clipPath id='c'><circle r='9'/></clipPath><rect x='-20' y='-20' width='40' height='40' "
       "clip-path='url(#c)'/>",
       disc},
      {"<circle r='9'/><rect x='70' width='9' height='9'/><g display='none'><circle "
       "r='30'/></g><text>Wing</text>",
       disc}};
  for (const auto& [inside, share] : drawings)
    EXPECT_NEAR(filled_share(inside), share, 2e-3) << inside;
}

TEST(Svg, the_top_of_the_page_is_the_top_of_the_shape) {
  const Bitmap bitmap = drawn("<polygon points='0,-10 10,10 -10,10'/>");
  EXPECT_EQ(bitmap.opacity[100], 1);
  EXPECT_EQ(bitmap.opacity[bitmap.opacity.size() - 100], 0);
}

TEST(Svg, a_drawing_that_cannot_be_used_is_refused_with_its_cause) {
  for (const auto& [inside, cause] : {std::pair("<text>Wing</text>", "into paths"),
                                      {"<path d='M0 0L5'/>", "path in it is damaged"},
                                      {"<g id='g'><use href='#g'/></g>", "uses itself"},
                                      {"<g>", "damaged or cut short"}})
    EXPECT_THAT(complaint_of([inside = inside] { drawn(inside); }), testing::HasSubstr(cause));
  std::mt19937 random(test_seed());
  const std::string whole =
      "<g transform='rotate(9 1 2)'><path stroke='red' d='M0 0h9a4 3 7 1 0 2 5c1 2 3 4 5 "
      "6z'/><circle r='3'/></g>";
  for (int n = 0; n < test_actions() / 3; ++n) complaint_of([&] { drawn(spoilt(whole, random)); });
}

}  // namespace
}  // namespace wakelab
