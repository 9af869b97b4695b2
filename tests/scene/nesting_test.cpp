#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/setup/load.hpp"
#include "tests/support/complaint.hpp"

namespace wakelab {
namespace {

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t n = 0; n < count; ++n) all += text;
  return all;
}

TEST(Nesting, past_the_limit_is_refused_however_it_is_written) {
  const std::string key = repeated("a.", 50'000) + "a";
  const std::string part = repeated("a.", 30) + "a";
  for (const std::string& text :
       {key + " = 1", "[" + key + "]", "[[" + key + "]]", "x = { " + key + " = 1 }",
        repeated("'a' . \"b\".", 25'000) + "a = 1", "title = '''a''''\n" + key + " = 1",
        "title = \"\\\\\"\n" + key + " = 1", "x = " + repeated("[", 50'000),
        "x = " + repeated("{ a = ", 50'000), fmt::format("[{0}]\n{0} = {{ {0} = 1 }}", part),
        "[[event]]\nset = { '" + key + "' = 1 }"})
    EXPECT_THAT(complaint_of([&] { parse_scene(text, "a.toml"); }),
                testing::ContainsRegex("a.toml.*nested more than 64 deep"))
        << text.substr(0, 30);
  for (const std::string& setting :
       {key + "=1", "view={" + key + "=1}", "view=" + repeated("[", 50'000)})
    EXPECT_THAT(complaint_of([&] { parse_scene("", "a.toml", {setting}); }),
                testing::HasSubstr("nested more than 64 deep"));
}

TEST(Nesting, is_not_seen_in_text_or_comments) {
  const std::string noise = repeated(".[{", 100);
  for (const char* form : {"title = '{0}' # {0}", R"(title = "\"{0}")", "title = '''\n'{0}'''",
                           "title = \"\"\"\n\"\"{0}\"\"\"\""})
    EXPECT_THAT(parse_scene(fmt::format(fmt::runtime(form), noise), "").title,
                testing::HasSubstr(noise));
  EXPECT_EQ(parse_scene("", "", {"title=" + noise}).title, noise);
}

}  // namespace
}  // namespace wakelab
