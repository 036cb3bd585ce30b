use leptos::prelude::*;

/// A decorative line drawing, as large as the text around it. `{Icon::Check.view()}`
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Alert,
    Back,
    Bag,
    Banknote,
    Chart,
    Chat,
    Check,
    Close,
    Document,
    Flask,
    Forward,
    Inbox,
    Leave,
    List,
    Menu,
    Parcel,
    Person,
    Plus,
    Search,
    Send,
    Stamp,
    ThumbDown,
    ThumbUp,
}

impl Icon {
    pub fn view(self) -> impl IntoView {
        view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=self.outline() /></svg> }
    }

    fn outline(self) -> &'static str {
        match self {
            Self::Alert => "M12 4 21.5 20H2.5ZM12 10v4M12 17v.1",
            Self::Back => "M19 12H5M11 6l-6 6 6 6",
            Self::Bag => "M5.5 8h13l1 12h-15ZM9 11V7a3 3 0 0 1 6 0v4",
            Self::Banknote => "M3 6.5h18v11H3ZM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM6.5 12h.1M17.4 12h.1",
            Self::Chart => "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
            Self::Chat => "M6 5h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H9l-5 3.5V7a2 2 0 0 1 2-2Z",
            Self::Check => "M5 12.5 10 17.5 19 7",
            Self::Close => "M6 6l12 12M18 6 6 18",
            Self::Document => "M6 3h8l5 5v13H6ZM14 3v5h5M9.5 13h6M9.5 17h6",
            Self::Flask => "M9 3h6M10 3v7l-5.5 9.5A1 1 0 0 0 5.4 21h13.2a1 1 0 0 0 .9-1.5L14 10V3M7.5 15h9",
            Self::Forward => "M9.5 6l6 6-6 6",
            Self::Inbox => "M3.5 13 6 5h12l2.5 8v6h-17ZM3.5 13H9l1 2.5h4l1-2.5h5.5",
            Self::Leave => "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
            Self::List => "M9 6h11M9 12h11M9 18h11M4.5 6h.1M4.5 12h.1M4.5 18h.1",
            Self::Menu => "M4 7h16M4 12h16M4 17h16",
            Self::Parcel => "M12 3l8 4.5v9L12 21l-8-4.5v-9ZM4 7.5l8 4.5 8-4.5M12 12v9",
            Self::Person => "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20.5c1-6.5 14-6.5 15 0",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Search => "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
            Self::Send => "M12 19V5M6 11l6-6 6 6",
            Self::Stamp => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM8 12.5l3 3 5-6",
            Self::ThumbDown => "M8 13V4H4v9ZM8 13l4 8c3 0 2.5-4 2-6h5a1.5 1.5 0 0 0 1.5-2L19 6a2.5 2.5 0 0 0-2.5-2H8",
            Self::ThumbUp => "M8 11v9H4v-9ZM8 11l4-8c3 0 2.5 4 2 6h5a1.5 1.5 0 0 1 1.5 2L19 18a2.5 2.5 0 0 1-2.5 2H8",
        }
    }
}
