  <testsuite name="{{ name }}" tests="{{ tests.len() }}" failures="{{ self.count("failure") }}" errors="{{ self.count("error") }}" skipped="{{ self.count("skipped") }}">
    <properties>
      <property name="status" value="{{ status.name() }}"/>
      {%- if let Some(score) = score %}
      <property name="score" value="{{ score }}"/>
      {%- endif %}
      <property name="max_score" value="{{ max_score }}"/>
      <property name="isolation" value="{{ isolation.name() }}"/>
    </properties>
    {%- for test in tests %}
    <testcase name="{{ test.name }}" classname="{{ name }}"
    {%- match test.element %}
    {%- when None %}/>
    {%- when Some("skipped") %}><skipped message="{{ test.message }}"/></testcase>
    {%- when Some(element) %}>
      <{{ element }} type="{{ test.kind }}" message="{{ test.message }}">{{ test.details }}</{{ element }}>
    </testcase>
    {%- endmatch %}
    {%- endfor %}
    {%- if !remarks.is_empty() %}
    <system-out>{{ remarks.join("\n\n") }}</system-out>
    {%- endif %}
  </testsuite>
