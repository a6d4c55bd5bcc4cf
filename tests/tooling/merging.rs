use std::io::Write;

use xtask::package;
use zip::write::SimpleFileOptions;

#[test]
fn merged_zips_hold_each_platforms_library_and_the_rest_once() {
    let scratch = tempfile::tempdir().unwrap();
    let zips = ["linux", "windows"].map(|platform| {
        let path = scratch.path().join(platform);
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
        for name in ["grs.gd", &format!("bin/{platform}")] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(platform.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        path
    });
    let (merged, unpacked) = (scratch.path().join("all.zip"), scratch.path().join("all"));
    package::merge(&zips, &merged).unwrap();
    zip::ZipArchive::new(std::fs::File::open(merged).unwrap()).unwrap().extract(&unpacked).unwrap();
    let read = |name| std::fs::read_to_string(unpacked.join(name)).unwrap();
    assert_eq!(["grs.gd", "bin/linux", "bin/windows"].map(read), ["linux", "linux", "windows"]);
}
