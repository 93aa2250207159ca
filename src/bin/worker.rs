//! One of the page's Web Workers.

fn main() {
    #[cfg(target_arch = "wasm32")]
    markerlens::web::worker::serve(markerlens::analyses::execute);
}
