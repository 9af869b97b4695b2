#include "app/record/film.hpp"
#include "app/render/report_plot.hpp"

namespace wakelab {

namespace {

constexpr double plots_share = 0.3;  // of the height

void draw_plots(const Subject& subject, const Rect& area, const Report* report) {
  const Look look = subject.look();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled(im(area.low), im(area.high), im(look.surround, 1));
  if (report == nullptr || (report->signals.empty() && report->reading() == nullptr)) return;
  draw_report(list, area.grown(-em(0.5F)), *report,
              {im(look.ink, 0.7),
               im(look.ink, 0.12),
               im(look.ink, 1),
               {im(look.accents[0], 1), im(look.accents[1], 1), im(look.accents[2], 1)}});
}

}  // namespace

FilmAreas::FilmAreas(const Scene& scene, const gl::Size& size, bool has_twin)
    : flow{Vec2(0), size} {
  if (scene.view.overlays.contains(Overlay::plots)) {
    plots = flow;
    plots.low.y = flow.high.y = std::round((1 - plots_share) * size.y);
  }
  if (!has_twin) return;
  const std::array<Rect, 2> halves = halves_of(flow, scene);
  std::tie(twin, flow) = std::pair(halves[0], halves[1]);
}

Film::Film(const gl::Size& size)
    : size_(size), gui_(std::max(9.0F, std::sqrt(static_cast<float>(size.x * size.y)) / 48), 1) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_.id());
  glBufferData(GL_PIXEL_PACK_BUFFER, 4L * size.x * size.y, nullptr, GL_STREAM_READ);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

std::optional<Image> Film::expose(const Subject& subject, const Report* report,
                                  const std::optional<Vec3>& cursor) {
  std::optional<Image> last = develop();
  const FilmAreas parts(subject.scene, size_, subject.twin != nullptr);
  const std::array areas{parts.twin, parts.flow};
  const std::array subjects{subject.twin, &subject};
  for (const size_t n : {0, 1}) {
    if (subjects[n] != nullptr) pictures_[n].render(*subjects[n], areas[n].size());
  }
  const gl::Target target = canvas_.begin(size_);
  if (subject.twin != nullptr) target.clear(glm::vec4(0.5));
  for (const size_t n : {0, 1}) {
    if (subjects[n] != nullptr)
      pictures_[n].draw(
          *subjects[n],
          {target.framebuffer, Vec2(areas[n].low.x, size_.y - areas[n].high.y), areas[n].size()});
  }

  const Gui::Current current(gui_);
  ImGui::GetIO().DisplaySize = im(Vec2(size_));
  Gui::begin_frame();
  for (const size_t n : {0, 1}) {
    if (subjects[n] == nullptr) continue;
    Page page(subjects[n]->scene, areas[n]);
    draw_overlays(page, *subjects[n], n == 1 ? report : nullptr);
    page.finish();
  }
  if (!parts.plots.empty()) draw_plots(subject, parts.plots, report);
  if (cursor && subject.scene.view.overlays.contains(Overlay::cursor))
    draw_cursor({subject.scene, areas[1]}, *cursor);
  Gui::end_frame();

  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_.id());
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glFlush();
  is_exposed_ = true;
  return last;
}

std::optional<Image> Film::develop() {
  if (!std::exchange(is_exposed_, false)) return std::nullopt;
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pixels_.id());
  const ptrdiff_t row = ptrdiff_t{4} * size_.x;
  Image image{size_, std::vector<uint8_t>(row * size_.y)};
  glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, std::ssize(image.bytes), image.bytes.data());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  if (glGetError() == GL_OUT_OF_MEMORY)
    throw RunError("the graphics driver has no memory for a picture of this size.");
  const auto top = image.bytes.begin();
  for (int y = 0; y < size_.y / 2; ++y)
    std::swap_ranges(top + y * row, top + (y + 1) * row, top + (size_.y - 1 - y) * row);
  return image;
}

gl::Size default_film_size(const Scene& scene) {
  if (scene.is_orbited()) return {1280, 720};
  Vec2 region = scene.view.region ? scene.view.region->size() : Vec2(scene.domain.size);
  if (scene.view.overlays.contains(Overlay::plots))
    region.y = std::max(region.y / (1 - plots_share), region.x * 9 / 16);
  return 2 * gl::Size(glm::max(glm::round(region * std::min(1280 / region.x, 720 / region.y) / 2.0),
                               120.0));
}

}  // namespace wakelab
