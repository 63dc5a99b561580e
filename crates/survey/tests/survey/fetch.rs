//! Downloads, from a server on this computer.

use crate::formats::GeoTiff;
use crate::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use worldline_input::Files;
use worldline_survey::Original;

const RAW: &str = "sample = 'i16le'\nunit = '0.5 m'\nwest = '0 deg'";
const TIFF: &str = "unit = '1 m'\nwest = '-180 deg'";

/// Answers one request, promising `missing` more bytes than it sends.
fn serve(status: &'static str, body: Vec<u8>, missing: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/map", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len() + missing);
        stream.write_all(&[head.into_bytes(), body].concat()).ok();
    });
    url
}

fn fetch(folder: &Folder, format: &str, url: &str) -> Result<Header, String> {
    let known = "size = [600, 300]\nlowest = '-2200 m'\nhighest = '2300 m'";
    folder.write("planets/moon/terrain.toml", format!("[original]\nurl = '{url}'\n{known}\n{format}"));
    let (content, system) = (folder.content(), System::load(&Content::built_in()).unwrap());
    let moon = system.find("moon").unwrap();
    let result = Original::of(moon, &content).unwrap().fetch(moon, &folder.tiles("moon"), &|_, _| {}, &|_, _| {});
    result.map_err(|problem| problem.to_string())
}

#[test]
fn a_download_is_imported() {
    for (format, bytes) in [(RAW, lola_bytes()), (TIFF, GeoTiff::of_globe().bytes())] {
        let folder = Folder::new();
        fetch(&folder, format, &serve("200 OK", bytes, 0)).unwrap();
        folder.assert_global_shape("moon");
    }
}

#[test]
fn an_interrupted_or_wrong_download_changes_nothing() {
    let folder = Folder::new();
    fetch(&folder, RAW, &serve("200 OK", lola_bytes(), 0)).unwrap();
    let state = || (folder.content().list("planets"), std::fs::read(folder.tiles("moon")).unwrap());
    let before = state();
    let narrow = GeoTiff { width: WIDTH / 2, ..GeoTiff::of_globe() };
    for (format, status, body, missing, expected) in [
        (RAW, "200 OK", lola_bytes()[..1000].to_vec(), 359_000, "the download failed"),
        (RAW, "404 Not Found", Vec::new(), 0, "404"),
        (RAW, "200 OK", vec![0; 3 << 20], 0, "the download failed"),
        (RAW, "200 OK", b"<html>Sign in</html>".to_vec(), 0, "this is not the map expected"),
        (TIFF, "200 OK", b"<html>Sign in</html>".to_vec(), 0, "this is not the map expected"),
        (TIFF, "200 OK", narrow.bytes(), 0, "this map is 300 by 600 cells, not 600 by 300"),
        (RAW, "200 OK", vec![0; 360_000], 0, "its heights run from 0 m to 0 m"),
    ] {
        assert_refused(fetch(&folder, format, &serve(status, body, missing)), expected);
        assert!(state() == before);
    }
}

#[test]
fn the_five_bodies_with_published_maps_name_them() {
    let content = Content::built_in();
    let system = System::load(&content).unwrap();
    let named = system.bodies().iter().filter(|body| Original::of(body, &content).is_ok());
    assert_eq!(named.map(|body| body.name.as_str()).collect::<Vec<_>>(), ["mercury", "venus", "moon", "earth", "mars"]);
}
