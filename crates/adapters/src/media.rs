//! The encoders, as the report asks for them.

use std::io;

use labwright_harness::report::{Media, Video};
use labwright_render::Image;

use crate::Mp4Writer;

#[derive(Debug, Clone, Copy)]
pub struct Encoders;

impl Media for Encoders {
    fn jpeg(&self, image: &Image) -> io::Result<Vec<u8>> {
        crate::jpeg(image)
    }

    fn png(&self, image: &Image) -> io::Result<Vec<u8>> {
        crate::png(image)
    }

    fn mp4(&self, size: [u32; 2], frames_per_second: u32) -> io::Result<Box<dyn Video>> {
        Ok(Box::new(Mp4Writer::new(Vec::new(), size, frames_per_second)?))
    }
}

impl Video for Mp4Writer<Vec<u8>> {
    fn push(&mut self, frame: &Image) -> io::Result<()> {
        Mp4Writer::push(self, frame)
    }

    fn finish(self: Box<Self>) -> io::Result<Vec<u8>> {
        Mp4Writer::finish(*self)
    }
}
