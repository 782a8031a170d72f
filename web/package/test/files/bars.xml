<?xml version="1.0"?>
<puzzle version="2">
  <gridType type="0"/>
  <shapes>
    <voxel x="2" y="1" z="1" type="0" name="Bar">##</voxel>
    <voxel x="2" y="2" z="2" type="0">########</voxel>
    <voxel x="3" y="2" z="1" type="0">######</voxel>
  </shapes>
  <problems>
    <problem name="Cube"><shapes><shape id="0" count="4"/></shapes><result id="1"/></problem>
    <problem><shapes><shape id="0" count="3"/></shapes><result id="2"/></problem>
    <problem name="Unfinished"><shapes><shape id="0" count="1"/></shapes></problem>
  </problems>
</puzzle>
