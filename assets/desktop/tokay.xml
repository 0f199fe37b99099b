<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- No type here may claim *.json or *.gz, at any weight: it would take them from the system's types. -->
  <mime-type type="application/x-gecko-profile">
    <comment>Gecko profile</comment>
    <icon name="tokay"/>
    <sub-class-of type="application/json"/>
    <glob weight="60" pattern="*.sps"/>
    <glob weight="60" pattern="*.sps.json"/>
    <glob weight="60" pattern="profile_*.json"/>
    <glob weight="60" pattern="* profile.json"/>
    <!-- From priority 80 on, content outranks a name that fits several types. -->
    <magic priority="80">
      <match type="string" offset="0" value="{">
        <match type="string" offset="1:2048" value="&quot;preprocessedProfileVersion&quot;"/>
        <match type="string" offset="1:16" value="&quot;libs&quot;">
          <match type="string" offset="1:2048" value="&quot;breakpadId&quot;"/>
        </match>
        <match type="string" offset="1:80" value="&quot;meta&quot;">
          <match type="string" offset="1:2048" value="&quot;stackwalk&quot;"/>
        </match>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-gecko-profile+gzip">
    <comment>Gecko profile (gzipped)</comment>
    <icon name="tokay"/>
    <!-- GLib heeds a pattern that competes with *.gz only if its type is a kind of gzip. -->
    <sub-class-of type="application/gzip"/>
    <!-- GLib tries no pattern with a star in the middle once *.gz has matched; other desktops do. -->
    <glob weight="60" pattern="profile_*.json.gz"/>
    <glob weight="60" pattern="*.sps.gz"/>
    <glob weight="60" pattern="*.sps.json.gz"/>
    <glob weight="60" pattern="*.jslb.gz"/>
    <glob weight="60" pattern="profile.json.gz"/>
    <glob weight="60" pattern="* profile.json.gz"/>
    <!-- What browsers call a second download. -->
    <glob weight="60" pattern="* profile(1).json.gz"/>
    <glob weight="60" pattern="* profile.json (1).gz"/>
    <glob weight="60" pattern="* profile.json(1).gz"/>
  </mime-type>

  <mime-type type="application/x-gecko-profile-slabs">
    <comment>Gecko profile (JSON slabs)</comment>
    <icon name="tokay"/>
    <glob weight="60" pattern="*.jslb"/>
    <magic priority="80">
      <match type="string" offset="0" value="\xdc\xdfJSLB"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-perf-data">
    <comment>Recording of Linux perf</comment>
    <icon name="tokay"/>
    <glob weight="60" pattern="perf.data"/>
    <glob weight="60" pattern="*.perf.data"/>
    <magic priority="80">
      <match type="string" offset="0" value="PERFILE2"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-tokay-import">
    <comment>Profiler recording</comment>
    <icon name="tokay"/>
    <glob weight="60" pattern="*.pprof"/>
    <magic priority="80">
      <match type="string" offset="0" value="SIMPLEPERF"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-tokay-import+json">
    <comment>Profiler recording (JSON)</comment>
    <icon name="tokay"/>
    <sub-class-of type="application/json"/>
    <glob weight="60" pattern="*.cpuprofile"/>
    <glob weight="60" pattern="*.speedscope.json"/>
    <glob weight="60" pattern="*.trace.json"/>
    <magic priority="80">
      <match type="string" offset="0" value="{">
        <match type="string" offset="1:2048" value="&quot;traceEvents&quot;"/>
        <match type="string" offset="1:2048" value="speedscope.app/file-format-schema"/>
        <match type="string" offset="1:16" value="&quot;nodes&quot;">
          <match type="string" offset="1:256" value="&quot;callFrame&quot;"/>
        </match>
      </match>
      <match type="string" offset="0" value="[">
        <match type="string" offset="1:2048" value="&quot;ph&quot;:">
          <match type="string" offset="1:2048" value="&quot;pid&quot;:"/>
        </match>
      </match>
    </magic>
  </mime-type>

  <mime-type type="text/x-tokay-import">
    <comment>Profiler recording (text)</comment>
    <icon name="tokay"/>
    <sub-class-of type="text/plain"/>
    <glob weight="60" pattern="*.folded"/>
    <glob weight="60" pattern="*.collapsed"/>
    <glob weight="60" pattern="*.perf"/>
  </mime-type>

  <mime-type type="application/x-tokay-import+gzip">
    <comment>Profiler recording (gzipped)</comment>
    <icon name="tokay"/>
    <sub-class-of type="application/gzip"/>
    <glob weight="60" pattern="*.pprof.gz"/>
    <glob weight="60" pattern="*.cpuprofile.gz"/>
    <glob weight="60" pattern="*.speedscope.json.gz"/>
    <glob weight="60" pattern="*.trace.json.gz"/>
    <glob weight="60" pattern="*.folded.gz"/>
    <glob weight="60" pattern="*.perf.gz"/>
    <glob weight="60" pattern="perf.data.gz"/>
  </mime-type>

  <!-- No name or content tells the other gzipped profiles, such as profile_0_123.json.gz under GLib, from any
       gzip file. So gzip gets a parent type that Tokay opens. A desktop offers the programs of a parent under
       "Open With", but only after those of the type itself, so gzip files keep their usual program. -->
  <mime-type type="application/x-tokay-candidate">
    <comment>File that may hold a profile</comment>
  </mime-type>
  <mime-type type="application/gzip">
    <sub-class-of type="application/x-tokay-candidate"/>
  </mime-type>

  <mime-type type="application/x-tokay-workspace">
    <comment>Tokay workspace</comment>
    <icon name="tokay"/>
    <sub-class-of type="application/json"/>
    <glob weight="60" pattern="*.tokay"/>
  </mime-type>
</mime-info>
