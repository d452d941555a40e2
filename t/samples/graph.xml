<?xml version="1.0" encoding="UTF-8"?>
<sdf3 type="sdf" version="1.0">
  <applicationGraph name="résumé">
    <sdf name="g" type="G">
      <actor name="up" type="Up">
        <port name="o" type="out" rate="3"/>
        <port name="i" type="in" rate="3"/>
      </actor>
      <actor name='down' type='Down'>
        <port name="i" type="in" rate="2"/>
        <port name="o" type="out" rate="2"/>
        <port name="state_in" type="in" rate="1"/>
        <port name="state_out" type="out" rate="1"/>
      </actor>
      <channel name="data" srcActor="up" srcPort="o" dstActor="down" dstPort="i"/>
      <channel name="room" srcActor="down" srcPort="o" dstActor="up" dstPort="i" initialTokens="4"/>
      <channel name="state" srcActor="down" srcPort="state_out" dstActor="down" dstPort="state_in" initialTokens="1"/>
    </sdf>
    <sdfProperties>
      <actorProperties actor="up">
        <processor type="slow" default="true"><executionTime time="900"/></processor>
        <processor type="fast" default="true"><executionTime time="100"/></processor>
        <processor type="other"><executionTime time="7"/></processor>
      </actorProperties>
      <actorProperties actor="down">
        <processor type="slow"><executionTime time="250"/></processor>
      </actorProperties>
      <graphProperties>
        <timeConstraints>
          <throughput>0.001 <!-- iterations a cycle --></throughput>
        </timeConstraints>
      </graphProperties>
    </sdfProperties>
  </applicationGraph>
</sdf3>
