#include "app/ui/gallery.hpp"

#include <stb_image.h>

#include "app/ui/theme.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {

void Gallery::fill() {
  cards_.clear();
  topics_.clear();
  for (const std::string& name : list_()) {
    Card& card = cards_.emplace_back();
    card.name = name;
    card.title = std::filesystem::path(name).filename().string();
    try {
      const Scene scene =
          std::filesystem::path(name).is_absolute() ? load_scene(name) : load_built_in_scene(name);
      card.title = scene.title;
      card.text = scene.lesson.text;
      card.topic = scene.lesson.topic;
      const std::string bytes = thumbnail_of(name);
      gl::Size size(0);
      const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
          stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                static_cast<int>(bytes.size()), &size.x, &size.y, nullptr, 4),
          stbi_image_free);
      if (pixels) card.picture.assign(size, gl::colours, pixels.get());
    } catch (const InputError& error) {
      card.text = error.what();
    }
    if (std::ranges::count(topics_, card.topic) == 0) topics_.push_back(card.topic);
  }
}

bool Gallery::draw(Controls& controls, const Card& card, float width) {
  const Vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Vec2 end = corner + Vec2(width, std::round(width * 9 / 16));
  const bool pressed = ImGui::InvisibleButton(
      card.name.c_str(), {width, static_cast<float>(end.y - corner.y) + em(1.7F)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (card.picture.size().x > 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Dear ImGui names a texture.
    list.AddImageRounded(reinterpret_cast<ImTextureID>(uintptr_t{card.picture.id()}), im(corner),
                         im(end), {0, 0}, {1, 1}, IM_COL32_WHITE, em(0.4F));
  } else {
    list.AddRectFilled(im(corner), im(end), ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.4F));
    draw_text(list, (corner + end) / 2.0, Vec2(0.5), theme::accent(), icon::lesson);
  }
  if (ImGui::IsItemHovered())
    list.AddRect(im(corner), im(end), theme::accent(), em(0.4F), 0, em(0.15F));
  list.PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
  draw_text(list, {corner.x, end.y + em(0.25F)}, Vec2(0), ImGui::GetColorU32(ImGuiCol_Text),
            card.title);
  list.PopClipRect();
  controls.mark(card.title, card.text.empty() ? nullptr : card.text.c_str(), true);
  return pressed && Controls::is_tap();
}

std::optional<std::string> Gallery::draw(Controls& controls) {
  if (std::exchange(is_filled_, is_open) != is_open && is_open) fill();
  if (!Controls::dialog(title_, is_open, {em(72), em(cards_.size() > 12 ? 38 : 27)}))
    return std::nullopt;
  Controls::heading(title_);
  ImGui::BeginChild("Cards", {0, -ImGui::GetFrameHeightWithSpacing()});
  const float room = ImGui::GetContentRegionAvail().x + em(0.7F);
  const int columns = std::max(1, static_cast<int>(room / em(cards_.size() > 12 ? 11 : 13)));
  std::optional<std::string> chosen;
  for (const std::string& topic : topics_) {
    if (topics_.size() > 1) Controls::note(topic.empty() ? "Others" : topic, theme::accent());
    for (int n = 0; const Card& card : cards_) {
      if (card.topic != topic) continue;
      if (n++ % columns != 0) ImGui::SameLine(0, em(0.7F));
      if (draw(controls, card, std::floor(room / static_cast<float>(columns) - em(0.7F))))
        chosen = card.name;
    }
  }
  const bool is_on_scrollbar =
      ImGui::GetMousePos().x > ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
  Controls::scroll_by_drag(!is_on_scrollbar);
  ImGui::EndChild();
  is_open = !controls.button("Close", nullptr, em(6)) && !chosen;
  ImGui::SameLine(0, em());
  ImGui::TextDisabled("%s", footnote_.c_str());
  ImGui::EndPopup();
  return chosen;
}

}  // namespace wakelab
