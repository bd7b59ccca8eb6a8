//! Colours, type and spacing.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Shadow, Stroke, TextStyle, vec2};

use crate::sim::Color;

/// Around the map.
pub(super) const BACKDROP: Color32 = Color32::from_rgb(0x0b, 0x0d, 0x13);
pub(super) const PANEL: Color32 = Color32::from_rgb(0x12, 0x15, 0x1d);
pub(super) const CARD: Color32 = Color32::from_rgb(0x1a, 0x1f, 0x2a);
pub(super) const RAISED: Color32 = Color32::from_rgb(0x25, 0x2c, 0x3b);
pub(super) const LINE: Color32 = Color32::from_rgb(0x32, 0x3a, 0x4d);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x6c, 0x77, 0x8e);
pub(super) const MUTED: Color32 = Color32::from_rgb(0x9a, 0xa5, 0xba);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe9, 0xf2);
/// What is chosen, or has just happened.
pub(super) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb4, 0x54);
/// Everything about a what-if.
pub(super) const WHAT_IF: Color32 = Color32::from_rgb(0xb9, 0x9c, 0xff);
pub(super) const INFO: Color32 = Color32::from_rgb(0x66, 0xcc, 0xe8);
pub(super) const LINK: Color32 = Color32::from_rgb(0x82, 0xaa, 0xe6);
pub(super) const GOOD: Color32 = Color32::from_rgb(0x7d, 0xd8, 0x8f);
pub(super) const BAD: Color32 = Color32::from_rgb(0xff, 0x6b, 0x72);

const STRONG: &str = "strong";

pub(super) fn color(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// The colour, made light enough to read on a dark ground.
pub(super) fn legible(color: Color32) -> Color32 {
    color.to_opaque().lerp_to_gamma(Color32::WHITE, (0.75 - color.to_opaque().intensity()).clamp(0.1, 0.6))
}

/// A colour for text on top of `fill`.
pub(super) fn ink_on(fill: Color32) -> Color32 {
    if fill.intensity() > 0.47 { BACKDROP } else { Color32::WHITE }
}

pub(super) fn health_color(share: f32) -> Color32 {
    match share {
        ..=0.3 => BAD,
        ..=0.6 => ACCENT,
        _ => GOOD,
    }
}

pub(super) fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(super) fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

pub(super) fn code() -> FontId {
    FontId::monospace(11.5)
}

pub(super) fn install(egui: &egui::Context) {
    egui.set_fonts(fonts());
    egui.set_theme(egui::Theme::Dark);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    egui.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, regular(11.0)),
            (TextStyle::Body, regular(13.0)),
            (TextStyle::Button, regular(12.5)),
            (TextStyle::Heading, strong(16.0)),
            (TextStyle::Monospace, code()),
        ]
        .into();
        style.drag_value_text_style = TextStyle::Monospace;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size = vec2(24.0, 22.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.indent = 14.0;
        // A menu is never taller than this.
        style.spacing.default_area_size.y = 1200.0;
        style.spacing.scroll.floating_allocated_width = 9.0;
        style.spacing.scroll.bar_width = 6.0;
        paint(&mut style.visuals);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(&str, FontFamily, &'static [u8]); 2] = [
        ("regular", FontFamily::Proportional, include_bytes!("fonts/Inter-Regular.otf")),
        (STRONG, FontFamily::Name(STRONG.into()), include_bytes!("fonts/Inter-SemiBold.otf")),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn paint(visuals: &mut egui::Visuals) {
    visuals.text_options.font_hinting = false;
    visuals.panel_fill = PANEL;
    visuals.window_fill = CARD;
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(110) };
    visuals.extreme_bg_color = BACKDROP;
    visuals.weak_text_color = Some(FAINT);
    visuals.selection.bg_fill = PANEL.lerp_to_gamma(ACCENT, 0.22);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, RAISED, MUTED.lerp_to_gamma(TEXT, 0.4)),
        (&mut widgets.hovered, LINE, TEXT),
        (&mut widgets.active, LINE, Color32::WHITE),
        (&mut widgets.open, LINE, TEXT),
    ];
    for (state, fill, ink) in states {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        (state.fg_stroke, state.bg_stroke) = (Stroke::new(1.0, ink), Stroke::NONE);
        (state.corner_radius, state.expansion) = (CornerRadius::same(6), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
}
