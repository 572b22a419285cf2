<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="sonarfx diff" tests="1" failures="1" errors="0">
    <testcase classname="frames" name="s_0000.png">
      <failure type="different" message="256 of 256 pixels differ, largest difference 30, PSNR 23.36 dB">256 of 256 pixels differ, largest difference 30, PSNR 23.36 dB</failure>
    </testcase>
  </testsuite>
</testsuites>
